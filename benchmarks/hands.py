"""How well hands are matched in a catalogue whose `hand` column is known. Only images are used.

python -m benchmarks.hands ranking CATALOGUE [--column group]
python -m benchmarks.hands stokes CATALOGUE
python -m benchmarks.hands speed CATALOGUE
"""

import time
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from benchmarks.scans import first_pages, imaged_rows, rescanned
from chartadate.arrays import Grey
from chartadate.hands.calibration import Calibration
from chartadate.hands.matching import HandSpace
from chartadate.hands.measures import distance_matrices, stokes_measures
from chartadate.image.facts import PageFacts, facts_of
from chartadate.image.features import measure_page
from chartadate.vectors import cosine_distances, neighbours

catalogue_argument = click.argument("catalogue", type=click.Path(exists=True, path_type=Path))


def hands_of(catalogue: Path, column: str = "hand") -> NDArray[np.str_]:
    """A page with an empty cell matches no other."""
    return np.array([row[column] or f"unknown {row['id']}" for row in imaged_rows(catalogue)])


def hits(distances: NDArray, hands: NDArray) -> NDArray[np.bool_]:
    """For each page, whether each other page is in its hand, nearest first."""
    order = np.where(np.eye(len(hands)), np.inf, distances).argsort(axis=1)[:, :-1]
    return hands[order] == hands[:, None]


def scores(found: NDArray[np.bool_]) -> str:
    found = found[found.any(axis=1)]
    precision = found.cumsum(axis=1) / np.arange(1, found.shape[1] + 1)
    average = (precision * found).sum(axis=1) / found.sum(axis=1)
    return f"top-1 {found[:, 0].mean():.1%}, mAP {average.mean():.1%}"


def report_calibration(vectors: NDArray, hands: NDArray, halves: NDArray) -> None:
    """Probabilities for each half of the hands, learned from the other half."""
    chances, truths = [], []
    for half in (halves, ~halves):
        calibration = Calibration.fit(vectors, list(np.where(half, "", hands)))
        pairs = np.triu_indices(half.sum(), 1)
        chance = calibration.probability(cosine_distances(vectors[half], vectors[half])[pairs])
        if chance is None:
            return
        chances.append(chance)
        truths.append((hands[half, None] == hands[half])[pairs])
    chance, truth = np.concatenate(chances), np.concatenate(truths)
    for low, high in ((0, 0.1), (0.1, 0.9), (0.9, 1.01)):
        band = (low <= chance) & (chance < high)
        click.echo(
            f"probability from {low:.0%}: {band.sum()} pairs, "
            f"{chance[band].sum():.1f} expected in one hand, {truth[band].sum()} are"
        )


def lines_of(grey: Grey, facts: PageFacts, lines: float, width: float) -> Grey:
    """A crop from the middle of the writing; its width, too, is in line pitches."""
    y, x = facts.centre_y * grey.shape[0], facts.centre_x * grey.shape[1]
    down, across = lines * facts.pitch / 2, width * facts.pitch / 2
    return grey[max(0, int(y - down)) : int(y + down), max(0, int(x - across)) : int(x + across)]


def all_distances(samples: Sequence[Grey], space: HandSpace) -> dict[str, NDArray]:
    matrices = distance_matrices([stokes_measures(grey) for grey in samples])
    vectors = space.transform([[measure_page(grey)] for grey in samples])
    return matrices | {"Default ranking": cosine_distances(vectors, vectors)}


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command(help="Whether each page's nearest page is in its own hand.")
@catalogue_argument
@click.option("--column", default="hand", help="The column that holds the right answer.")
def ranking(catalogue: Path, column: str) -> None:
    hands = hands_of(catalogue, column)
    halves = np.unique(hands, return_inverse=True)[1] % 2 == 0
    plain, mixed, measures = [], [], []
    for row, grey in enumerate(first_pages(catalogue)):
        plain.append([measure_page(grey)])
        mixed.append([measure_page(rescanned(grey, 0.7, quality=60))] if row % 2 else plain[-1])
        measures.append(stokes_measures(grey))
    for name, charters in (("every other page at 70%, quality 60", mixed), ("as scanned", plain)):
        vectors = HandSpace.fit(charters).transform(charters)
        found = hits(cosine_distances(vectors, vectors), hands)
        click.echo(f"{name}: {scores(found)}")
        click.echo(f"  even hands {scores(found[halves])}; odd hands {scores(found[~halves])}")
    report_calibration(vectors, hands, halves)
    for name, matrix in distance_matrices(measures).items():
        click.echo(f"{name}, chi-square: {scores(hits(matrix, hands))}")


@main.command(help="The paper's three tests, on a crop of every page.")
@catalogue_argument
def stokes(catalogue: Path) -> None:
    hands, greys = hands_of(catalogue), list(first_pages(catalogue))
    pages = [measure_page(grey) for grey in greys]
    space = HandSpace.fit([[page] for page in pages])
    small, large = (
        [lines_of(grey, facts_of(page), lines, 16) for grey, page in zip(greys, pages, strict=True)]
        for lines in (5, 10)
    )
    kinds = {"five lines": small, "ten lines": large}
    kinds |= {f"size x{size}": [rescanned(crop, size) for crop in small] for size in (0.7, 2)}
    click.echo(f"Of {len(hands)} crops, those whose nearest five-line crop of another page is in")
    click.echo("the same hand (and the distance to its own page's, over the median between hands)")
    for kind, crops in kinds.items():
        click.echo(kind)
        votes = np.zeros(len(hands))
        for name, matrix in all_distances([*crops, *small], space).items():
            across = matrix[: len(hands), len(hands) :]
            right = hits(across, hands)[:, 0]
            own = np.median(across.diagonal()) / np.median(across[hands[:, None] != hands])
            click.echo(f"  {name}: {right.sum()} ({own:.2f})")
            if name != "Default ranking":
                votes += right
        click.echo(f"  Vote of the five: {(votes >= 3).sum()}")


@main.command(help="Times for 10,000 pages, made by repeating the catalogue's.")
@catalogue_argument
def speed(catalogue: Path) -> None:
    pages = [[measure_page(grey)] for grey in first_pages(catalogue)]
    charters = [pages[row % len(pages)] for row in range(10_000)]
    clock = [time.perf_counter()]

    def lap(name: str) -> None:
        clock.append(time.perf_counter())
        click.echo(f"{name}: {clock[-1] - clock[-2]:.3f} s")

    space = HandSpace.fit(charters)
    lap("fit")
    vectors = space.transform(charters)
    lap("transform all")
    cosine_distances(space.transform(pages[:1])[0], vectors).argsort()
    lap("one query")
    neighbours(vectors, 10)
    lap("every page's ten nearest")


if __name__ == "__main__":
    main()
