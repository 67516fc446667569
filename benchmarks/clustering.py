"""How well hands are clustered: on GENERATED letter-forms, and on real catalogues with known hands.

python -m benchmarks.clustering [--seeds 20] [CATALOGUE...]
"""

import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import BayesianGaussianMixture

from chartadate.access.roles import OPERATOR
from chartadate.hands.attributes import YesNo
from chartadate.hands.clustering import Weights, script_axes
from chartadate.hands.mixture import fit_mixture
from chartadate.store.charters import list_charters
from chartadate.store.collection import Collection
from chartadate.workflows.hands.clustering import cluster_hands
from chartadate.workflows.hands.index import current_index
from chartadate.workflows.importing.imports import import_sources

HANDS, FORMS, CLASSES, NOISE = 466, 286, 8, 0.1
Random = np.random.Generator


def planted(
    random: Random, share: float, telling: int = FORMS, missing: float = 0, decay: float = 1
) -> tuple[NDArray, NDArray]:
    sizes = decay ** np.arange(CLASSES)
    labels = random.choice(CLASSES, HANDS, p=sizes / sizes.sum())
    patterns = random.random((CLASSES, FORMS)) < share
    patterns[:, telling:] = patterns[0, telling:]
    values = patterns[labels] ^ (random.random((HANDS, FORMS)) < NOISE)
    return np.where(random.random(values.shape) < missing, np.nan, values), labels


def noise(random: Random, shares: NDArray | float) -> tuple[NDArray, NDArray]:
    return (random.random((HANDS, FORMS)) < shares).astype(float), np.zeros(HANDS)


CASES: dict[str, Callable[[Random], tuple[NDArray, NDArray]]] = {
    "half of the forms in each class": lambda random: planted(random, 0.5),
    "13% of the forms, as in the paper": lambda random: planted(random, 0.13),
    "3% of the forms": lambda random: planted(random, 0.03),
    "only 30 forms tell": lambda random: planted(random, 0.5, telling=30),
    "13%, with 40% of answers missing": lambda random: planted(random, 0.13, missing=0.4),
    "13%, classes of 190 down to 5": lambda random: planted(random, 0.13, decay=0.6),
    "pure noise, coin tosses": lambda random: noise(random, 0.5),
    "pure noise, mostly rare forms": lambda random: noise(random, random.beta(0.6, 4, FORMS)),
}


def report_generated(seeds: int) -> None:
    for name, generate in CASES.items():
        scores, counts, started = [], [], time.process_time()
        for seed in range(seeds):
            values, labels = generate(np.random.default_rng(seed))
            found = fit_mixture([YesNo(values)])
            scores.append(adjusted_rand_score(labels, found.labels))
            counts.append(found.count)
        click.echo(
            f"{name:36} ARI mean {np.mean(scores):.3f}, worst {min(scores):.3f}; {min(counts)} to "
            f"{max(counts)} clusters; {(time.process_time() - started) / seeds:.1f} CPU s each"
        )


def report_real(catalogue: Path) -> None:
    """The `hand` column, or failing that `group`, is only read to score the result."""
    with tempfile.TemporaryDirectory() as folder, closing(Collection(Path(folder))) as collection:
        import_sources(collection, OPERATOR, [str(catalogue)])
        index = current_index(collection)
        started = time.process_time()
        clustering = cluster_hands(collection, index, Weights())
        seconds = time.process_time() - started
        with collection.reading() as db:
            hands = {one.id: one.hand or one.group for one in list_charters(db)}
    if clustering is None:
        raise click.ClickException(f"{catalogue} has no legible photograph.")
    truth = [hands[key] for key in clustering.ids]
    mixture = BayesianGaussianMixture(
        n_components=min(len(truth) // 2, 200), covariance_type="diag", random_state=0
    )
    with warnings.catch_warnings(action="ignore"):
        peer = mixture.fit_predict(script_axes([(index.coordinates, 1)]))
    click.echo(
        f"{catalogue.parent.name}: {len(truth)} charters in {len(set(truth))} hands; "
        f"{len(clustering.sizes)} clusters, "
        f"ARI {adjusted_rand_score(truth, clustering.labels):.3f}, "
        f"{seconds:.1f} CPU s. scikit-learn's Bayesian mixture on the same axes: "
        f"{len(set(peer))} clusters, ARI {adjusted_rand_score(truth, peer):.3f}"
    )


@click.command(help=__doc__)
@click.argument("catalogues", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--seeds", default=20, help="Generated data sets of each kind.")
def main(catalogues: tuple[Path, ...], seeds: int) -> None:
    if seeds:
        report_generated(seeds)
    for catalogue in catalogues:
        report_real(catalogue)


if __name__ == "__main__":
    main()
