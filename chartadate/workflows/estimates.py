"""Dating charters with the current model, and keeping their stored estimates up to date."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from chartadate.crowd.guesses import Guess
from chartadate.crowd.roles import Actor
from chartadate.dating.records import Evidence, Prediction, Predictions
from chartadate.errors import ChartadateError
from chartadate.progress import Progress, silent
from chartadate.store import curves, estimates
from chartadate.store.charters import Charter, get_charter, list_charters
from chartadate.store.collection import Collection
from chartadate.store.estimates import StoredCurves
from chartadate.store.files import model_folder
from chartadate.store.runs import Run, current_run
from chartadate.workflows.estimate_rows import Estimate, estimate_row
from chartadate.workflows.evidence import (
    Source,
    batches,
    feature_versions,
    gather_evidence,
    read_sources,
)

if TYPE_CHECKING:
    from chartadate.dating.model import Model

CHARTERS_AT_ONCE = 400
_loading = threading.Lock()


@lru_cache(maxsize=1)
def _load(folder: Path, started_at: float) -> "Model":
    # `started_at` tells apart runs that share a folder, as they may after a restore.
    from chartadate.dating.model import Model

    return Model.load(folder)


def model_of(collection: Collection, run: Run) -> "Model":
    if run.report.feature_versions != feature_versions():
        raise ChartadateError("This model was trained by another release. Please retrain it.")
    with _loading:
        return _load(model_folder(collection, run.id), run.started_at)


def current_model(collection: Collection) -> "Model | None":
    with collection.reading() as db:
        run = current_run(db)
    return model_of(collection, run) if run else None


def required_run(collection: Collection) -> Run:
    with collection.reading() as db:
        run = current_run(db)
    if run is None:
        raise ChartadateError(
            "No model has been trained on this collection yet. "
            "An archivist can train one on the Model page, or with 'chartadate train'."
        )
    return run


def estimate_evidence(
    collection: Collection,
    evidence: Evidence,
    guesses: Sequence[Guess] = (),
    charter_id: int | None = None,
) -> Estimate:
    """Date some evidence and store nothing. If it is a charter's, that charter is held out."""
    run = required_run(collection)
    with collection.reading() as db:
        charter = None if charter_id is None else get_charter(db, charter_id)
    group, bound = (charter.group, charter.bound) if charter else ("", None)
    model = model_of(collection, run)
    prediction = model.predict(evidence, charter_id, group, hold_out_duplicates=bool(charter))
    return Estimate(run, prediction, guesses, bound)


def estimate_of(collection: Collection, charter_id: int) -> Estimate | None:
    """A charter's estimate as of now, or None while there is no model."""
    with collection.reading() as db:
        run = current_run(db)
    if run is None:
        return None
    found = _estimate(collection, run, read_sources(collection, [charter_id]))
    return next(iter(found), None)


def refresh_estimates(
    collection: Collection, charter_ids: Iterable[int] | None = None, progress: Progress = silent
) -> None:
    """Store fresh estimates for these charters, or else for all that have changed."""
    with collection.reading() as db:
        run = current_run(db)
        if run is None:
            return
        ids = estimates.stale_estimates(db) if charter_ids is None else list(charter_ids)
    for index, batch in enumerate(batches(ids, CHARTERS_AT_ONCE)):
        progress(index * CHARTERS_AT_ONCE / len(ids), "Dating new and changed charters")
        sources = read_sources(collection, batch)
        rows = list(map(estimate_row, sources, _estimate(collection, run, sources)))
        with collection.writing() as db:
            estimates.save_estimates(db, rows)


def refresh_job(collection: Collection, actor: Actor, progress: Progress) -> None:
    refresh_estimates(collection, progress=progress)


def stored_estimates(collection: Collection) -> Iterator[tuple[Charter, Estimate]]:
    """Every charter's estimate as of now, in order of arrival. Nothing without a model."""
    refresh_estimates(collection)
    with collection.reading() as db:
        run = current_run(db)
        if run is None:
            return
        guesses = _guesses(collection, None)
        for batch in batches(list_charters(db), CHARTERS_AT_ONCE):
            stored = estimates.read_curves(db, run.id, [charter.id for charter in batch])
            for charter in batch:
                if found := stored.get(charter.id):
                    yield charter, _joined(run, charter, found, guesses)


def store_predictions(
    collection: Collection, run: Run, sources: Sequence[Source], predictions: Predictions
) -> None:
    """Store what a run in training predicts for these charters, row for row."""
    packed = _pack(run, sources, predictions)
    rows = [
        estimate_row(source, _joined(run, source.charter, packed[source.charter.id], {}))
        | {"trained_revision": source.charter.revision}
        for source in sources
    ]
    with collection.writing() as db:
        estimates.save_curves(db, run.id, packed)
        estimates.save_estimates(db, rows)


def _guesses(collection: Collection, ids: Sequence[int] | None) -> dict[int, list[Guess]]:
    # Imported here because making a guess refreshes an estimate.
    from chartadate.workflows.guessing import crowd_guesses

    return crowd_guesses(collection, ids)


def _joined(
    run: Run, charter: Charter, stored: StoredCurves, guesses: dict[int, list[Guess]]
) -> Estimate:
    prediction = curves.unpack(stored.packed, stored.no_basis, run.report.curve_names)
    return Estimate(run, prediction, guesses.get(charter.id, ()), charter.bound)


def _estimate(collection: Collection, run: Run, sources: Sequence[Source]) -> list[Estimate]:
    """Consult the experts only where the evidence has changed, then add what people say."""
    ids = [source.charter.id for source in sources]
    with collection.reading() as db:
        stored = estimates.read_curves(db, run.id, ids)
    seen = {charter_id: found.fingerprint for charter_id, found in stored.items()}
    if changed := [s for s in sources if seen.get(s.charter.id) != s.fingerprint]:
        fresh = _predict(collection, run, changed, known=set(stored))
        with collection.writing() as db:
            estimates.save_curves(db, run.id, fresh)
        stored |= fresh
    guesses = _guesses(collection, ids)
    return [_joined(run, s.charter, stored[s.charter.id], guesses) for s in sources]


def _predict(
    collection: Collection, run: Run, sources: Sequence[Source], known: set[int]
) -> dict[int, StoredCurves]:
    try:
        model = model_of(collection, run)
    except ChartadateError:
        reason = "the model must be retrained first"
        return {s.charter.id: StoredCurves(s.fingerprint, reason, b"") for s in sources}
    packed: dict[int, StoredCurves] = {}
    strangers: dict[Source, Evidence] = {}
    for source, evidence in zip(
        sources, gather_evidence(collection, sources, run.recipe), strict=True
    ):
        charter = source.charter
        if charter.id in known or charter.group:
            prediction = model.predict(
                evidence, charter.id, charter.group, hold_out_duplicates=True
            )
            packed |= _pack(run, [source], _as_batch(prediction))
        else:
            strangers[source] = evidence
    if strangers:
        predictions = model.predict_many(list(strangers.values()), hold_out_duplicates=True)
        packed |= _pack(run, list(strangers), predictions)
    return packed


def _as_batch(prediction: Prediction) -> Predictions:
    posterior = prediction.posterior
    if posterior is None:
        return Predictions(0, np.zeros((1, 1), np.float32), [prediction.no_basis], {})
    masses = {name: curve.mass[None] for name, curve in prediction.curves.items()}
    return Predictions(posterior.first_year, posterior.mass[None].astype(np.float32), [""], masses)


def _pack(run: Run, sources: Sequence[Source], predictions: Predictions) -> dict[int, StoredCurves]:
    packed = curves.pack(predictions, run.report.curve_names)
    return {
        source.charter.id: StoredCurves(source.fingerprint, reason, blob)
        for source, reason, blob in zip(sources, predictions.no_basis, packed, strict=True)
    }
