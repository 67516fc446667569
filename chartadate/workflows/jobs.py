"""Long work, in a process of its own so that the portal stays quick.

A job holds its kind's file lock while it runs. The system frees that lock when the process
dies, so two jobs of a kind never run at once and a dead job is known for dead.
"""

import json
import logging
import pkgutil
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.progress import Progress, silent
from chartadate.store import jobs
from chartadate.store.collection import Collection
from chartadate.store.failures import DISK_FULL, is_disk_full, plain_words
from chartadate.store.jobs import Job
from chartadate.workflows.permissions import writing_as

logger = logging.getLogger(__name__)


class JobKind(NamedTuple):
    title: str
    function: str  # called as function(collection, actor, progress=..., **arguments)


KINDS = {
    "train": JobKind("Training", "dating.training:train_job"),
    "estimates": JobKind("Dating new charters", "dating.estimates:refresh_job"),
    "practice": JobKind("Making the practice set", "upkeep:create_practice_set"),
    "import": JobKind("The import", "importing.imports:import_job"),
    "photographs": JobKind("Fetching photographs", "importing.imports:photographs_job"),
    "hands": JobKind("Measuring the hands", "hands.clustering:measure_job"),
}
START_SECONDS = 30
LOCK_SECONDS = 3
REPORT_SECONDS = 0.5
DIED = (
    "It stopped before it finished; the computer may have been restarted, "
    "or have run out of memory or disk space."
)
UNEXPECTED = "Something unexpected went wrong. The server's log says what."
# A job that died with less than this free had no room to record why.
FULL_BYTES = 1_000_000


class CancelledError(ChartadateError):
    def __init__(self) -> None:
        super().__init__("The job was cancelled.")


def latest_job(collection: Collection, kind: str) -> Job | None:
    job = collection.read(jobs.latest, kind)
    if job is None or job.state != "running":
        return job
    if not job.step and time.time() < job.started_at + START_SECONDS:
        return job
    try:
        # Read again under the lock: the job may have ended well a moment ago.
        with _lock(collection, kind).acquire(timeout=0), collection.reading() as db:
            dead = jobs.is_running(db, job.id)
    except Timeout:
        return job
    if not dead:
        return latest_job(collection, kind)
    return replace(job, state="failed", error=_why_dead(collection))


def _why_dead(collection: Collection) -> str:
    return DISK_FULL if shutil.disk_usage(collection.folder).free < FULL_BYTES else DIED


def is_running(collection: Collection, kind: str) -> bool:
    job = latest_job(collection, kind)
    return job is not None and job.state == "running"


def start_job(collection: Collection, actor: Actor, kind: str, **arguments: Any) -> int:
    """Start a job in the background and return its id."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        if is_running(collection, kind):
            raise _already_running(kind)
        job_id = jobs.add(db, kind, arguments)
    order = {
        "folder": str(collection.folder),
        "job_id": job_id,
        "kind": kind,
        "actor": asdict(actor),
        "arguments": arguments,
    }
    threading.Thread(target=_supervise, args=(collection, order), daemon=True).start()
    return job_id


def _supervise(collection: Collection, order: dict[str, Any]) -> None:
    command = [sys.executable, "-P", "-m", "chartadate.workflows.job_process"]
    status = subprocess.run(command, input=json.dumps(order), text=True, check=False).returncode
    if status and status != -signal.SIGINT:
        logger.error("The %s job ended with status %s.", order["kind"], status)
        _fail(collection, order["job_id"], _why_dead(collection))


def cancel_job(collection: Collection, actor: Actor, kind: str) -> None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        if job := jobs.latest(db, kind):
            jobs.end(db, job.id, "cancelled")


def run_here(
    collection: Collection, actor: Actor, kind: str, progress: Progress = silent, **arguments: Any
) -> Any:
    """Do a job in this process, where the portal can still watch and cancel it."""
    with alone(collection, kind):
        with writing_as(collection, actor, Role.ARCHIVIST) as db:
            job_id = jobs.add(db, kind, arguments)
            jobs.report(db, job_id, 0, "Starting")
        return perform(collection, actor, job_id, kind, arguments, progress)


def perform(
    collection: Collection,
    actor: Actor,
    job_id: int,
    kind: str,
    arguments: dict[str, Any],
    progress: Progress,
) -> Any:
    reported_at = -REPORT_SECONDS

    def report(share: float, step: str) -> None:
        nonlocal reported_at
        progress(share, step)
        if time.monotonic() - reported_at >= REPORT_SECONDS:
            reported_at = time.monotonic()
            with collection.writing() as db:
                if not jobs.report(db, job_id, share, step or KINDS[kind].title):
                    raise CancelledError

    try:
        report(0, "Starting")
        function = pkgutil.resolve_name(f"chartadate.workflows.{KINDS[kind].function}")
        result = function(collection, actor, progress=report, **arguments)
    except Exception as error:
        foreseen = isinstance(error, ChartadateError | OSError | sqlite3.OperationalError)
        words = plain_words(error) if foreseen or is_disk_full(error) else UNEXPECTED
        _fail(collection, job_id, words)
        raise
    with collection.writing() as db:
        jobs.end(db, job_id, "done", result=result)
    return result


def _fail(collection: Collection, job_id: int, error: str) -> None:
    # On a full disk this fails too, and the freed lock shows the job as dead instead.
    with suppress(sqlite3.Error), collection.writing() as db:
        jobs.end(db, job_id, "failed", error)


def _lock(collection: Collection, kind: str) -> FileLock:
    return FileLock(collection.database.with_name("locks") / f"{kind}.lock")


@contextmanager
def alone(collection: Collection, kind: str) -> Iterator[None]:
    collection.require_writable()
    try:
        held = _lock(collection, kind).acquire(timeout=LOCK_SECONDS)
    except Timeout:
        raise _already_running(kind) from None
    with held:
        yield


def _already_running(kind: str) -> ChartadateError:
    return ChartadateError(f"{KINDS[kind].title} is already under way. Wait for it, or cancel it.")
