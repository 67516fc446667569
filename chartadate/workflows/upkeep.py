"""What the running portal does unasked: the practice set, new estimates and retraining."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from chartadate.crowd.roles import OPERATOR, Actor, Role
from chartadate.store.charters import is_empty, is_practice
from chartadate.store.collection import Collection
from chartadate.store.estimates import stale_estimates, unlearned_count
from chartadate.store.runs import current_run
from chartadate.store.settings import Setting
from chartadate.workflows.estimates import refresh_estimates
from chartadate.workflows.explaining import warm_up
from chartadate.workflows.importing import start_due_photographs
from chartadate.workflows.jobs import is_running, latest_job, start_job
from chartadate.workflows.permissions import require
from chartadate.workflows.search import update_index

logger = logging.getLogger(__name__)

# How many new or changed charters start a training by themselves. Zero means never.
RETRAIN_AFTER = Setting("retrain_after", 0)
ROUND_SECONDS = 5
# Up to this many stale estimates are quicker to redo here than in a new process.
WORTH_A_PROCESS = 20
# A job that failed or was cancelled is left alone for this long.
PAUSE_SECONDS = 900


def set_retrain_after(collection: Collection, actor: Actor, count: int) -> None:
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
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
                with collection.reading() as db:
                    run = current_run(db)
                if run and run.id != warmed_up:
                    warmed_up = run.id
                    warm_up(collection)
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
        run = current_run(db)
        if run is None:
            return "practice" if is_empty(db) or is_practice(db) else None, {}
        threshold = RETRAIN_AFTER.read(db)
        if threshold and unlearned_count(db) >= threshold:
            return "train", {"recipe": run.recipe}
        stale = stale_estimates(db)
    if len(stale) > WORTH_A_PROCESS:
        return "estimates", {}
    refresh_estimates(collection, stale)
    return None, {}
