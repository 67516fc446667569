"""Training a model on the collection, publishing it, and returning to an earlier one."""

import shutil
import time
from dataclasses import asdict, replace

from chartadate.access.roles import Actor, Role
from chartadate.batches import slices
from chartadate.dating.evidence import Example
from chartadate.errors import ChartadateError
from chartadate.formats.traditions import Tradition
from chartadate.progress import Progress, silent, stage
from chartadate.store.charters import list_charters
from chartadate.store.collection import Collection
from chartadate.store.dating import estimates, models
from chartadate.store.dating.models import StoredModel, TrainingReport
from chartadate.store.files import model_folder, model_path, replacing
from chartadate.workflows.dating.estimate_rows import Estimate
from chartadate.workflows.dating.estimates import (
    CHARTERS_AT_ONCE,
    refresh_estimates,
    save_estimates,
)
from chartadate.workflows.dating.evaluation import held_out
from chartadate.workflows.dating.evidence import (
    CharterInput,
    feature_versions,
    gather_evidence,
    read_inputs,
)
from chartadate.workflows.dating.models import required_model
from chartadate.workflows.desk.guesses import crowd_guesses
from chartadate.workflows.jobs import run_here
from chartadate.workflows.permissions import writing_as

MODELS_KEPT = 5


def train_collection(
    collection: Collection, actor: Actor, recipe: str = "default", progress: Progress = silent
) -> StoredModel:
    """Train in this process, unless a training is under way elsewhere."""
    run_here(collection, actor, "train", progress, recipe=recipe)
    return required_model(collection)


def train_job(
    collection: Collection, actor: Actor, progress: Progress, recipe: str = "default"
) -> int:
    """Train, date every charter, and only then make the new model the current one."""
    from chartadate.dating.training import train  # it loads GPy

    started_at = time.time()
    _prune(collection)
    inputs = read_inputs(collection, progress=stage(progress, 0, 0.08))
    measured = 0.5 if any(given.image_hashes for given in inputs) else 0.08
    evidence = gather_evidence(collection, inputs, recipe, stage(progress, 0.08, measured))
    examples = [
        Example(c.id, seen, c.years if c.tradition is Tradition.ORIGINAL else None, c.group)
        for c, seen in zip((given.charter for given in inputs), evidence, strict=True)
    ]
    trained = train(examples, recipe, stage(progress, measured, 0.88))
    report = TrainingReport(
        trained_count=len(trained.trained_keys),
        feature_versions=feature_versions(),
        curve_names=list(trained.predictions.curves),
        weights={name: float(weight) for name, weight in trained.weights.items()},
        learning_curve=[asdict(point) for point in trained.learning_curve],
        spans={kind: asdict(span) for kind, span in trained.spans.items()},
    )
    with collection.writing() as db:
        model = models.begin_model(db, recipe, inputs[0].charter.practice, started_at, report)

    progress(0.88, "Saving the model")
    with replacing(model_path(collection, model.id)) as scratch:
        trained.model.save(scratch)
    for batch in slices(len(inputs), CHARTERS_AT_ONCE):
        progress(0.9 + 0.09 * batch.start / len(inputs), "Saving the estimates")
        found = [
            Estimate(model, trained.predictions[row], (), inputs[row].charter.bound)
            for row in range(batch.start, batch.stop)
        ]
        save_estimates(collection, inputs[batch], found, in_training=True)
    errors = [asdict(row) for row in held_out(collection, model).table()]
    with collection.writing() as db:
        models.finish_model(db, model.id, replace(report, errors=errors))

    _add_people(collection, inputs)
    _prune(collection)
    return model.id


def _add_people(collection: Collection, inputs: list[CharterInput]) -> None:
    """Bring in the guesses, and whatever people changed while the model was training."""
    bounds = {given.charter.id: given.charter.bound for given in inputs}
    with collection.reading() as db:
        changed = {c.id for c in list_charters(db) if c.bound != bounds.get(c.id)}
    changed.update(crowd_guesses(collection))
    # Marked first, so that a crash here leaves them to be caught up with later.
    with collection.writing() as db:
        estimates.mark_stale(db, changed)
    refresh_estimates(collection)


def _prune(collection: Collection) -> None:
    """Free the space of old models, and of any that a crash left unfinished."""
    with collection.writing() as db:
        pruned = models.retire_models(db, MODELS_KEPT)
    for model_id in pruned:
        shutil.rmtree(model_folder(collection, model_id), ignore_errors=True)
        remaining = True
        while remaining:
            with collection.writing() as db:
                remaining = estimates.delete_some(db, model_id, CHARTERS_AT_ONCE)


def return_to_model(collection: Collection, actor: Actor, model_id: int) -> None:
    """Make an earlier run the current one. Its estimates then catch up with the work since."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        if not any(
            model.id == model_id and not model.pruned for model in models.finished_models(db)
        ):
            raise ChartadateError(
                f"Model {model_id} is no longer kept; only the {MODELS_KEPT} used last are."
            )
        models.choose_model(db, model_id)
        estimates.mark_stale(db, None)
