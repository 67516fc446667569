"""Training a model on the collection, publishing it, and returning to an earlier one."""

import shutil
import time
from dataclasses import asdict, replace

from chartadate.crowd.roles import Actor, Role
from chartadate.dating.records import Example, Predictions
from chartadate.errors import ChartadateError
from chartadate.progress import Progress, silent, stage
from chartadate.store import estimates, runs
from chartadate.store.charters import list_charters
from chartadate.store.collection import Collection
from chartadate.store.files import flush, model_folder
from chartadate.store.runs import Run, RunReport
from chartadate.workflows.estimates import (
    CHARTERS_AT_ONCE,
    refresh_estimates,
    required_run,
    store_predictions,
)
from chartadate.workflows.evaluation import held_out
from chartadate.workflows.evidence import Source, feature_versions, gather_evidence, read_sources
from chartadate.workflows.guessing import crowd_guesses
from chartadate.workflows.jobs import run_here
from chartadate.workflows.permissions import require

MODELS_KEPT = 5


def train_collection(
    collection: Collection, actor: Actor, recipe: str = "default", progress: Progress = silent
) -> Run:
    """Train in this process, unless a training is under way elsewhere."""
    run_here(collection, actor, "train", progress, recipe=recipe)
    return required_run(collection)


def train_job(
    collection: Collection, actor: Actor, progress: Progress, recipe: str = "default"
) -> int:
    """Train, date every charter, and only then make the new model the current one."""
    from chartadate.dating.training import train

    started_at = time.time()
    _prune(collection)
    sources = read_sources(collection, progress=stage(progress, 0, 0.08))
    measured = 0.5 if any(source.image_hashes for source in sources) else 0.08
    evidence = gather_evidence(collection, sources, recipe, stage(progress, 0.08, measured))
    examples = [
        Example(c.id, seen, c.years if c.tradition == "original" else None, c.group)
        for c, seen in zip((source.charter for source in sources), evidence, strict=True)
    ]
    trained = train(examples, recipe, stage(progress, measured, 0.88))
    report = RunReport(
        trained_count=len(trained.trained_keys),
        feature_versions=feature_versions(),
        curve_names=list(trained.predictions.curves),
        weights={name: float(weight) for name, weight in trained.weights.items()},
        learning_curve=[asdict(point) for point in trained.learning_curve],
    )
    with collection.writing() as db:
        run = runs.begin_run(db, recipe, sources[0].charter.practice, started_at, report)

    progress(0.88, "Saving the model")
    folder = model_folder(collection, run.id)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    trained.model.save(folder)
    for path in folder.rglob("*"):
        if path.is_file():
            flush(path)
    _store(collection, run, sources, trained.predictions, stage(progress, 0.9, 0.99))
    errors = [asdict(row) for row in held_out(collection, run).table()]
    with collection.writing() as db:
        runs.finish_run(db, run.id, replace(report, errors=errors))

    _add_people(collection, sources)
    _prune(collection)
    return run.id


def _store(
    collection: Collection,
    run: Run,
    sources: list[Source],
    predictions: Predictions,
    progress: Progress,
) -> None:
    for start in range(0, len(sources), CHARTERS_AT_ONCE):
        progress(start / len(sources), "Saving the estimates")
        rows = slice(start, start + CHARTERS_AT_ONCE)
        batch = Predictions(
            predictions.first_year,
            predictions.posterior[rows],
            predictions.no_basis[rows],
            {name: curve[rows] for name, curve in predictions.curves.items()},
        )
        store_predictions(collection, run, sources[rows], batch)


def _add_people(collection: Collection, sources: list[Source]) -> None:
    """Bring in the guesses, and whatever people changed while the model was training."""
    bounds = {source.charter.id: source.charter.bound for source in sources}
    with collection.reading() as db:
        changed = {c.id for c in list_charters(db) if c.bound != bounds.get(c.id)}
    changed.update(crowd_guesses(collection))
    # Marked first, so that a crash here leaves them to be caught up with later.
    with collection.writing() as db:
        estimates.mark_stale(db, changed)
    refresh_estimates(collection)


def _prune(collection: Collection) -> None:
    """Free the space of old runs, and of any that a crash left unfinished."""
    with collection.writing() as db:
        pruned = runs.retire_runs(db, MODELS_KEPT)
    for run_id in pruned:
        shutil.rmtree(model_folder(collection, run_id), ignore_errors=True)
        remaining = True
        while remaining:
            with collection.writing() as db:
                remaining = estimates.delete_some(db, run_id, CHARTERS_AT_ONCE)


def return_to_run(collection: Collection, actor: Actor, run_id: int) -> None:
    """Make an earlier run the current one. Its estimates then catch up with the work since."""
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        if not any(run.id == run_id and not run.pruned for run in runs.finished_runs(db)):
            raise ChartadateError(
                f"Model {run_id} is no longer kept; only the {MODELS_KEPT} used last are."
            )
        runs.choose_run(db, run_id)
        estimates.mark_stale(db, None)
