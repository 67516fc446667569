"""What the running portal does unasked: the practice set, new estimates and retraining."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from chartadate.access.roles import OPERATOR, Actor, Role
from chartadate.errors import ModelError
from chartadate.formats.records import CharterRecord
from chartadate.practice.charters import generate_charters
from chartadate.progress import Progress, silent, stage
from chartadate.store.charters import is_empty, is_practice
from chartadate.store.collection import Collection
from chartadate.store.dating.estimates import stale_estimates, unlearned_count
from chartadate.store.dating.models import current_model
from chartadate.workflows.archive.search import update_index
from chartadate.workflows.dating.estimates import refresh_estimates
from chartadate.workflows.dating.evidence import feature_versions
from chartadate.workflows.dating.explaining import warm_up
from chartadate.workflows.dating.models import RETRAIN_AFTER
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.importing.imports import import_records, start_due_photographs
from chartadate.workflows.jobs import is_running, latest_job, start_job
from chartadate.workflows.permissions import writing_as

logger = logging.getLogger(__name__)

ROUND_SECONDS = 5
# Up to this many stale estimates are quicker to redo here than in a new process.
WORTH_A_PROCESS = 20
# A job that failed or was cancelled is left alone for this long.
PAUSE_SECONDS = 900
PRACTICE_CHARTERS = 150


def set_retrain_after(collection: Collection, actor: Actor, count: int) -> None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        RETRAIN_AFTER.write(db, max(count, 0))


def start_upkeep(collection: Collection) -> Callable[[], None]:
    """Look after the collection in a thread, until the returned function is called."""
    stopped = threading.Event()
    since = time.time()

    def rounds() -> None:
        warmed_up = None
        while not stopped.is_set():
            try:
                start_due_job(collection, since)
                start_due_photographs(collection, OPERATOR)
                model = collection.read(current_model)
                if model and model.id != warmed_up:
                    warmed_up = model.id
                    with suppress(ModelError):
                        warm_up(collection, model)
                update_index(collection)
            except Exception:
                logger.exception("The collection's upkeep failed.")
            stopped.wait(ROUND_SECONDS)

    thread = threading.Thread(target=rounds, name="upkeep", daemon=True)
    thread.start()

    def stop() -> None:
        stopped.set()
        thread.join()

    return stop


def start_due_job(collection: Collection, since: float = 0) -> str | None:
    """Start the job that is due, if any, and return its kind.

    A job that failed before `since`, when the portal started, is tried again at once.
    """
    if any(is_running(collection, kind) for kind in ("practice", "import", "train")):
        return None
    kind, arguments = _due(collection)
    if kind is None:
        refresh_estimates(collection)
        return None
    last = latest_job(collection, kind)
    if last and last.state == "running":
        return None
    if last and last.state != "done" and last.started_at > max(since, time.time() - PAUSE_SECONDS):
        return None
    start_job(collection, OPERATOR, kind, **arguments)
    return kind


def _due(collection: Collection) -> tuple[str | None, dict[str, Any]]:
    with collection.reading() as db:
        model = current_model(db)
        if model is None:
            return "practice" if is_empty(db) or is_practice(db) else None, {}
        threshold = RETRAIN_AFTER.read(db)
        outdated = model.report.feature_versions != feature_versions()
        if outdated or (threshold and unlearned_count(db) >= threshold):
            return "train", {"recipe": model.recipe}
        many = len(stale_estimates(db)) > WORTH_A_PROCESS
    return "estimates" if many else None, {}


def create_practice_set(
    collection: Collection,
    actor: Actor,
    progress: Progress = silent,
    count: int = PRACTICE_CHARTERS,
) -> None:
    """Add the practice charters and train on them. Run again, it finishes what was begun."""

    def written() -> Iterator[CharterRecord]:
        for index, record in enumerate(generate_charters(count)):
            progress(0.4 * index / count, "Writing the practice charters")
            yield record

    import_records(collection, actor, written(), practice=True)
    still_wanted = collection.read(is_practice)
    if still_wanted:
        train_collection(collection, actor, progress=stage(progress, 0.4, 1))
