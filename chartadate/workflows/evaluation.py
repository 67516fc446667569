"""A run's held-out estimates, set against the dates as they stand now."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from chartadate.dates.ranges import YearRange
from chartadate.dating.evaluation import (
    ALL,
    BASELINE,
    Floats,
    HeldOut,
    PointEstimates,
    median_year_baseline,
)
from chartadate.store.charters import is_practice
from chartadate.store.collection import Collection
from chartadate.store.estimates import held_out_columns, timeline_rows, unlearned_count
from chartadate.store.runs import Run
from chartadate.workflows.estimates import required_run


@dataclass(frozen=True)
class Selection:
    """The charters that a reader wants to see. An empty filter lets all through."""

    languages: Sequence[str] = ()
    places: Sequence[str] = ()
    period: YearRange | None = None

    def admits(self, language: str, place: str, year: float) -> bool:
        return (
            (not self.languages or language in self.languages)
            and (not self.places or place in self.places)
            and (self.period is None or year in self.period)
        )

    def of(self, charters: HeldOut) -> HeldOut:
        admitted = map(self.admits, charters.language, charters.place, charters.year)
        return charters.select(np.fromiter(admitted, bool, len(charters)))


def posterior_quantiles(collection: Collection, selection: Selection) -> tuple[Floats, Floats]:
    """Five quantiles of each dated charter's posterior, and of each undated one's."""
    with collection.reading() as db:
        rows = timeline_rows(db)
    admitted = [
        (dated, *quantiles)
        for dated, language, place, *quantiles in rows
        if selection.admits(language, place, quantiles[2])
    ]
    table = np.array(admitted, np.float64).reshape(-1, 6)
    return table[table[:, 0] == 1, 1:], table[table[:, 0] == 0, 1:]


def held_out(collection: Collection, run: Run) -> HeldOut:
    with collection.reading() as db:
        columns = held_out_columns(db, run.id)

    def numbers(name: str) -> Any:
        return np.array(columns[name], np.float64)

    year = (numbers("year_min") + numbers("year_max")) / 2
    names = run.report.curve_names
    curve_years = np.frombuffer(b"".join(columns["curve_years"]), "<f4").astype(np.float64)
    by_curve = curve_years.reshape(len(year), len(names), 2).transpose(1, 2, 0)
    estimators = {name: PointEstimates(*years) for name, years in zip(names, by_curve, strict=True)}
    estimators[ALL] = PointEstimates(numbers("model_estimate"), numbers("model_mean"))
    estimators[BASELINE] = median_year_baseline(year)
    return HeldOut(
        key=np.array(columns["id"], np.int64),
        reference=np.array(columns["reference"], object),
        language=np.array(columns["language"], object),
        place=np.array(columns["place"], object),
        text_length=numbers("text_length"),
        year=year,
        low90=numbers("model_low90"),
        high90=numbers("model_high90"),
        percentile=numbers("percentile"),
        aided=numbers("aided_estimate"),
        estimators=estimators,
    )


def evaluation_report(collection: Collection) -> dict[str, Any]:
    """The current model's held-out errors, as plain data."""
    run = required_run(collection)
    charters = held_out(collection, run)
    with collection.reading() as db:
        practice, changed = is_practice(db), unlearned_count(db)
    return {
        "model": run.id,
        "recipe": run.recipe,
        "practice": practice,
        "trained_on": run.report.trained_count,
        "changed_since": changed,
        "held_out": len(charters),
        "coverage90": charters.coverage90 if len(charters) else None,
        "errors": [vars(row) for row in charters.table()],
    }
