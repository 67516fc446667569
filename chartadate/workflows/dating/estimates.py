"""Charters' estimates: working them out, and keeping the stored ones up to date."""

from collections.abc import Iterable, Iterator, Sequence

from chartadate.access.roles import Actor
from chartadate.batches import batched, slices
from chartadate.dates.caveats import Caveat
from chartadate.dating.predictions import Prediction
from chartadate.errors import ModelError
from chartadate.progress import Progress, silent
from chartadate.store.charters import Charter, list_charters, pages_of
from chartadate.store.collection import Collection
from chartadate.store.dating import estimates
from chartadate.store.dating.estimates import StoredCurves
from chartadate.store.dating.models import StoredModel, current_model
from chartadate.store.files import is_sound
from chartadate.workflows.dating.estimate_rows import Estimate, estimate_row
from chartadate.workflows.dating.evidence import CharterInput, gather_evidence, read_inputs
from chartadate.workflows.dating.models import load_model, predict, required_model
from chartadate.workflows.desk.guesses import crowd_guesses

CHARTERS_AT_ONCE = 400
UNAVAILABLE = "it cannot be loaded just now, and may have to be trained again"


def estimate_of(collection: Collection, charter_id: int) -> Estimate | None:
    """A charter's estimate as of now, or None while there is no model."""
    model = collection.read(current_model)
    found = _estimates(collection, model, read_inputs(collection, [charter_id])) if model else []
    return next(iter(found), None)


def refresh_estimates(
    collection: Collection, charter_ids: Iterable[int] | None = None, progress: Progress = silent
) -> None:
    """Store fresh estimates for these charters, or else for all that have changed."""
    if (model := collection.read(current_model)) is None:
        return
    ids = _stale(collection) if charter_ids is None else list(charter_ids)
    for batch in slices(len(ids), CHARTERS_AT_ONCE):
        progress(batch.start / len(ids), "Dating new and changed charters")
        inputs = read_inputs(collection, ids[batch])
        save_estimates(collection, inputs, _estimates(collection, model, inputs))


def _stale(collection: Collection) -> list[int]:
    """The charters that have changed, and those whose lost photographs are back."""
    with collection.reading() as db:
        stale = estimates.stale_estimates(db)
        pages = pages_of(db, estimates.with_caveat(db, Caveat.LOST_IMAGE))
    mended = (k for k, own in pages.items() if all(is_sound(collection, p.image_hash) for p in own))
    return sorted({*stale, *mended})


def refresh_job(collection: Collection, actor: Actor, progress: Progress) -> None:
    load_model(collection, required_model(collection))  # or the job fails, and is left for a while
    refresh_estimates(collection, progress=progress)


def save_estimates(
    collection: Collection,
    inputs: Sequence[CharterInput],
    found: Sequence[Estimate],
    *,
    in_training: bool = False,
) -> None:
    curves, rows = [], []
    for given, estimate in zip(inputs, found, strict=True):
        charter, prediction = given.charter, estimate.prediction
        # No evidence has this fingerprint, so a lost photograph is looked for again.
        fingerprint = given.fingerprint + b"!" * bool(prediction.caveats & Caveat.LOST_IMAGE)
        packed = StoredCurves(
            fingerprint, prediction.no_basis, prediction.to_bytes(), prediction.caveats
        )
        curves += [] if estimate.provisional else [(estimate.model.id, charter.id, packed)]
        learned = {"trained_revision": charter.revision} if in_training else {}
        rows.append(estimate_row(charter, given.stated_year, estimate) | learned)
    with collection.writing() as db:
        estimates.save_curves(db, curves)
        estimates.save_rows(db, rows)


def stored_estimates(collection: Collection) -> Iterator[tuple[Charter, Estimate]]:
    """Every charter's estimate as last refreshed, in order of arrival. Nothing without a model."""
    with collection.reading() as db:
        if (model := current_model(db)) is None:
            return
        guesses = crowd_guesses(collection)
        for batch in batched(list_charters(db), CHARTERS_AT_ONCE):
            stored = estimates.read_curves(db, model.id, [charter.id for charter in batch])
            for charter in batch:
                if found := stored.get(charter.id):
                    prediction = _unpacked(found, model)
                    own = guesses.get(charter.id, ())
                    yield charter, Estimate(model, prediction, own, charter.bound)


def _estimates(
    collection: Collection, model: StoredModel, inputs: Sequence[CharterInput]
) -> list[Estimate]:
    """Ask the model only where the evidence has changed, then add what people say."""
    ids = [given.charter.id for given in inputs]
    stored = collection.read(estimates.read_curves, model.id, ids)
    kept = {key: _unpacked(one, model) for key, one in stored.items()}
    seen = {(key, one.fingerprint) for key, one in stored.items()}
    changed = [given for given in inputs if (given.charter.id, given.fingerprint) not in seen]
    charters, waiting = {given.charter.id: given.charter for given in changed}, set()
    try:
        if changed:
            evidences = gather_evidence(collection, changed, model.recipe)
            fresh = predict(collection, model, evidences, list(charters.values()))
            kept |= zip(charters, fresh, strict=True)
    except ModelError:
        # Another release reads the same charter otherwise, and its curves still stand.
        waiting = charters.keys() - collection.read(estimates.unchanged_since_dated, model.id, ids)
        kept |= dict.fromkeys(waiting, Prediction(UNAVAILABLE))
    guesses = crowd_guesses(collection, ids)
    return [
        Estimate(model, kept[key], guesses.get(key, ()), given.charter.bound, key in waiting)
        for key, given in zip(ids, inputs, strict=True)
    ]


def _unpacked(stored: StoredCurves, model: StoredModel) -> Prediction:
    names = model.report.curve_names
    return Prediction.from_bytes(stored.packed, stored.no_basis, stored.caveats, names)
