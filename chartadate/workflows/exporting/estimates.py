"""The tables of estimates and of full probabilities."""

from collections.abc import Iterator
from typing import Any

from chartadate.dates.caveats import Caveat
from chartadate.formats.decisions import KNOWN_BOUND
from chartadate.formats.tables.table import Table
from chartadate.progress import Progress
from chartadate.store import charters
from chartadate.store.collection import Collection
from chartadate.store.dating.estimates import ESTIMATE_COLUMNS, estimate_rows
from chartadate.workflows.dating.estimates import refresh_estimates, stored_estimates
from chartadate.workflows.dating.models import required_model

SMALLEST_PROBABILITY = 1e-6


def estimate_table(collection: Collection, progress: Progress) -> Table:
    required_model(collection)
    refresh_estimates(collection, progress=progress)
    return Table([*ESTIMATE_COLUMNS, KNOWN_BOUND, "caveats"], _estimate_rows(collection))


def posterior_table(collection: Collection, progress: Progress) -> Table:
    required_model(collection)
    refresh_estimates(collection, progress=progress)
    return Table(["id", "year", "probability"], _posterior_rows(collection, progress))


def _estimate_rows(collection: Collection) -> Iterator[tuple[Any, ...]]:
    with collection.reading() as db:
        bounds = charters.bounds(db)
        for *row, caveats in estimate_rows(db):
            yield *row, bounds.get(row[0]), "; ".join(Caveat(caveats).names) if caveats else ""


def _posterior_rows(collection: Collection, progress: Progress) -> Iterator[tuple[str, int, float]]:
    count = len(collection.read(charters.references))
    for done, (charter, estimate) in enumerate(stored_estimates(collection)):
        if done % 200 == 0:
            progress(done / count, "Writing the posteriors")
        if (posterior := estimate.posterior) is not None:
            kept = posterior.mass >= SMALLEST_PROBABILITY
            years, mass = posterior.years[kept].tolist(), posterior.mass[kept].round(8).tolist()
            for year, probability in zip(years, mass, strict=True):
                yield charter.reference, year, probability
