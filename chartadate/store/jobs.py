"""The record of background jobs."""

import json
import time
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    state: str  # running, done, failed or cancelled
    share: float
    step: str  # empty until the job's process has begun
    error: str
    started_at: float
    ended_at: float | None
    arguments: dict[str, Any]
    result: Any


def latest(db: Connection, kind: str) -> Job | None:
    row = db.execute(
        """SELECT id, kind, state, share, step, error, started_at, ended_at, arguments, result
        FROM jobs WHERE kind = ? ORDER BY id DESC LIMIT 1""",
        [kind],
    ).fetchone()
    if row is None:
        return None
    return Job(*row[:8], json.loads(row[8]), json.loads(row[9] or "null"))  # type: ignore[call-arg]


def add(db: Connection, kind: str, arguments: dict[str, Any]) -> int:
    """Record a new job, in the place of earlier ones of its kind."""
    db.execute("DELETE FROM jobs WHERE kind = ?", [kind])
    return db.execute(
        """INSERT INTO jobs (kind, arguments, state, started_at) VALUES (?, ?, 'running', ?)
        RETURNING id""",
        [kind, json.dumps(arguments), time.time()],
    ).fetchall()[0][0]


def is_running(db: Connection, job_id: int) -> bool:
    sql = "SELECT 1 FROM jobs WHERE id = ? AND state = 'running'"
    return db.execute(sql, [job_id]).fetchone() is not None


def report(db: Connection, job_id: int, share: float, step: str) -> bool:
    """Record progress. False if the job has been ended meanwhile."""
    sql = "UPDATE jobs SET share = ?, step = ? WHERE id = ? AND state = 'running'"
    return db.execute(sql, [float(share), step, job_id]).rowcount > 0


def end(db: Connection, job_id: int, state: str, error: str = "", result: Any = None) -> None:
    db.execute(
        """UPDATE jobs SET state = ?, error = ?, result = ?, ended_at = ?
        WHERE id = ? AND state = 'running'""",
        [state, error, json.dumps(result), time.time(), job_id],
    )
