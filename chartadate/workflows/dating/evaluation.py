"""A model's held-out estimates, set against the dates as they stand now."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from chartadate.arrays import Floats
from chartadate.dates.caveats import Caveat
from chartadate.dates.ranges import YearRange
from chartadate.dating import evaluation
from chartadate.dating.evaluation import HeldOut, PointEstimates
from chartadate.store.charters import is_practice, references
from chartadate.store.collection import Collection
from chartadate.store.dating import estimates
from chartadate.store.dating.models import StoredModel, finished_models
from chartadate.workflows.dating.models import RETRAIN_AFTER, required_model
from chartadate.workflows.jobs import is_running


@dataclass(frozen=True)
class ErrorFilter:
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


def posterior_quantiles(collection: Collection, selection: ErrorFilter) -> tuple[Floats, Floats]:
    """Five quantiles of each dated charter's posterior, and of each undated one's."""
    rows = collection.read(estimates.timeline_rows)
    admitted = [
        (dated, *quantiles)
        for dated, language, place, *quantiles in rows
        if selection.admits(language, place, quantiles[2])
    ]
    table = np.array(admitted, np.float64).reshape(-1, 6)
    return table[table[:, 0] == 1, 1:], table[table[:, 0] == 0, 1:]


def held_out(collection: Collection, model: StoredModel) -> HeldOut:
    columns = collection.read(estimates.held_out_columns, model.id)

    def numbers(name: str) -> Any:
        return np.array(columns[name], np.float64)

    year = (numbers("year_min") + numbers("year_max")) / 2
    names = model.report.curve_names
    curve_years = np.frombuffer(b"".join(columns["curve_years"]), "<f4").astype(np.float64)
    by_curve = curve_years.reshape(len(year), len(names), 2).transpose(1, 2, 0)
    estimators = {name: PointEstimates(*years) for name, years in zip(names, by_curve, strict=True)}
    estimators[evaluation.ALL] = PointEstimates(numbers("model_estimate"), numbers("model_mean"))
    estimators[evaluation.BASELINE] = evaluation.median_year_baseline(year)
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


def undatable(
    collection: Collection, model: StoredModel, selection: ErrorFilter
) -> tuple[int, int]:
    """How many dated charters the model refused a year, and how many it finds too uncertain."""
    rows = collection.read(estimates.undatable_rows, model.id)
    refused = [was_refused for was_refused, *facts in rows if selection.admits(*facts)]
    return sum(refused), len(refused) - sum(refused)


def lost_images(collection: Collection) -> list[str]:
    """The ids of the charters that are dated without a missing or damaged photograph."""
    with collection.reading() as db:
        return list(references(db, estimates.with_caveat(db, Caveat.LOST_IMAGE)).values())


def evaluation_report(collection: Collection) -> dict[str, Any]:
    """The current model's held-out errors, as plain data."""
    model = required_model(collection)
    charters = held_out(collection, model)
    with collection.reading() as db:
        practice, changed = is_practice(db), estimates.unlearned_count(db)
    refused, too_uncertain = undatable(collection, model, ErrorFilter())
    return {
        "model": model.id,
        "recipe": model.recipe,
        "practice": practice,
        "trained_on": model.report.trained_count,
        "changed_since": changed,
        "held_out": len(charters),
        "refused": refused,
        "too_uncertain": too_uncertain,
        "dated_years": {kind: span["periods"] for kind, span in model.report.spans.items()},
        "lost_images": lost_images(collection),
        "coverage90": charters.coverage90 if len(charters) else None,
        "errors": [vars(row) for row in charters.table()],
    }


@dataclass(frozen=True)
class ModelState:
    """All that makes the Model page change."""

    marks: tuple[int, ...]
    training: bool
    unlearned: int  # charters added or changed since the training
    retrain_after: int


def model_state(collection: Collection) -> ModelState:
    training = is_running(collection, "train")
    with collection.reading() as db:
        return ModelState(
            estimates.work_mark(db), training, estimates.unlearned_count(db), RETRAIN_AFTER.read(db)
        )


def model_history(collection: Collection) -> dict[int, StoredModel]:
    return {model.id: model for model in collection.read(finished_models)}
