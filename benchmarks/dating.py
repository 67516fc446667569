"""Errors of both recipes and their peers on one split of any catalogue.

    python -m benchmarks.dating ../shared/data/norway/torn.csv --test 2000 --train 800 --train 9983
    python -m benchmarks.dating ../shared/data/dated-pages/charters.csv

With --test, methods learn from the first dated rows and date the last. Without it every row is
dated, held out by group: one at a time by the recipes, a tenth at a time by the peers.
"""

import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
import numpy as np

from benchmarks.peers import PEERS, Peer, Years
from chartadate.access.roles import OPERATOR
from chartadate.dates.distribution import quantile_indices
from chartadate.dating import default_recipe
from chartadate.dating.evidence import IMAGE, LANGUAGE, Evidence, Example
from chartadate.dating.groups import Groups
from chartadate.dating.predictions import Predictions
from chartadate.dating.training import train
from chartadate.store.charters import texts_of
from chartadate.store.collection import Collection
from chartadate.text.plain import plain_text
from chartadate.workflows.dating.evidence import gather_evidence, read_inputs
from chartadate.workflows.importing.imports import import_sources

FRAGMENT = 200
FEWEST_IN_CENTURY = 100
PEER_FOLDS = 10


def dated_examples(collection: Collection, recipe: str) -> list[Example]:
    """The dated originals, in the catalogue's order."""
    sources = [
        source
        for source in sorted(read_inputs(collection), key=lambda source: source.charter.id)
        if source.charter.tradition == "original"
        and source.charter.years
        and source.charter.years.closed
    ]
    return [
        Example(source.charter.id, evidence, source.charter.years, source.charter.group)
        for source, evidence in zip(
            sources, gather_evidence(collection, sources, recipe), strict=True
        )
    ]


def years_of(examples: Sequence[Example]) -> Years:
    return np.array([example.date.middle for example in examples if example.date])


def quantiles(predictions: Predictions, rows: Any, curve: str = "") -> Years:
    """The 5th, 50th and 95th percentiles; NaN where there is no estimate."""
    mass = (predictions.curves[curve] if curve else predictions.posterior)[rows]
    found = quantile_indices(mass, (0.05, 0.5, 0.95)) + predictions.first_year
    return np.where(mass.any(axis=1, keepdims=True), found, np.nan)


def show(name: str, found: Years, years: Years, seconds: float | None = None) -> None:
    """One row of the table, from estimates alone or from the three percentiles.

    A charter that was refused counts at the error of the median year.
    """
    estimates = found if found.ndim == 1 else found[:, 1]
    targets = np.isfinite(estimates)
    errors = np.abs(np.where(targets, estimates, np.median(years)) - years)
    inside = ""
    if found.ndim == 2:
        inside = f"{((found[:, 0] <= years) & (years <= found[:, 2]))[targets].mean():.1%}"
    cells = [name, f"{targets.sum()} of {len(years)}", f"{errors.mean():.2f}"]
    cells += [f"{np.median(errors):.1f}", f"{np.mean(errors**2):.0f}", inside]
    click.echo(f"| {' | '.join(cells)} | {'' if seconds is None else f'{seconds:.1f}'} |")


def run_recipe(
    name: str,
    recipe: str,
    learning: Sequence[Example],
    test: Sequence[Example],
    texts: dict[int, str] | None = None,
) -> None:
    """Test rows go in undated, as a user's would. With their `texts`, show the details too."""
    started = time.perf_counter()
    trained = train([*learning, *(replace(example, date=None) for example in test)], recipe)
    seconds = time.perf_counter() - started
    scored, rows = (test, slice(len(learning), None)) if test else (learning, slice(None))
    years, found = years_of(scored), quantiles(trained.predictions, rows)
    show(name, found, years, seconds)
    if {LANGUAGE, IMAGE} <= set(trained.predictions.curves):
        for kind in (LANGUAGE, IMAGE):
            show(f"- {kind.lower()} alone", quantiles(trained.predictions, rows, kind), years)
    if texts is None:
        return
    for century in np.unique(years // 100):
        if (within := years // 100 == century).sum() >= FEWEST_IN_CENTURY:
            show(f"- the {century:.0f}00s", found[within], years[within])
    if trained.model.ensemble(LANGUAGE):
        cut = [Evidence(plain_text(texts[example.key][:FRAGMENT])) for example in scored]
        groups = trained.model.groups.of([[example.key] for example in scored])
        found = quantiles(trained.model.predict(cut, groups), slice(None))
        show(f"- texts cut to {FRAGMENT} characters", found, years)


def run_peer(name: str, peer: Peer, learning: Sequence[Example], test: Sequence[Example]) -> None:
    examples = [*learning, *test]
    texts, years = np.array([e.evidence.text for e in examples], object), years_of(examples)
    groups = Groups.find(examples, np.arange(len(examples))).numbers
    rows = np.arange(len(examples))
    splits = (
        [rows >= len(learning)] if test else [groups % PEER_FOLDS == f for f in range(PEER_FOLDS)]
    )
    estimates, started = np.full(len(examples), np.nan), time.perf_counter()
    for asked in splits:
        known, asked = ~asked & (texts != ""), asked & (texts != "")
        if known.any() and asked.any():
            estimates[asked] = peer(list(texts[known]), years[known], list(texts[asked]))
    scored = slice(len(learning) if test else 0, None)
    if np.isfinite(estimates).any():
        show(name, estimates[scored], years[scored], time.perf_counter() - started)


@click.command(help=__doc__)
@click.argument("catalogue", type=click.Path(exists=True, path_type=Path))
@click.option("--test", "test_size", default=0, help="Date this many rows at the end.")
@click.option("--train", "sizes", type=int, multiple=True, help="Learn from this many rows.")
@click.option("--peers/--no-peers", default=True, help="Run the paper's recipe and the peers too.")
@click.option("--shards", default=0, help="Also force the approximation, with shards this large.")
def main(catalogue: Path, test_size: int, sizes: list[int], peers: bool, shards: int) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Collection(Path(folder))) as collection:
        import_sources(collection, OPERATOR, [str(catalogue)])
        examples = dated_examples(collection, "default")
        as_paper = dated_examples(collection, "paper") if peers else []
        with collection.reading() as db:
            texts = texts_of(db, None)
    available = len(examples) - test_size
    for size in [min(size, available) for size in sizes or [available]]:
        learning, test = examples[:size], examples[available:]
        click.echo(f"\nLearning from {size} charters. Errors of the estimate, in years.\n")
        click.echo("| Method | Dated | Mean | Median | MSE | Inside 90% | Seconds |")
        click.echo("|---" * 7 + "|")
        run_recipe("chartadate", "default", learning, test, texts)
        if 0 < shards < size:
            with patch.multiple(default_recipe, LARGEST_EXACT=shards, SHARD_SIZE=shards):
                run_recipe(f"chartadate, shards of {shards}", "default", learning, test)
        if peers:
            run_recipe("The paper's recipe", "paper", as_paper[:size], as_paper[available:])
            for name, peer in PEERS.items():
                run_peer(name, peer, learning, test)


if __name__ == "__main__":
    main()
