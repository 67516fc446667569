"""People's tasks, with their leases and drafts."""

import secrets
import time
from dataclasses import astuple, dataclass
from enum import StrEnum
from sqlite3 import Connection
from typing import Any, Literal

LEASE_SECONDS = 15 * 60
EARLIER_DRAFTS = 20

State = Literal["open", "skipped", "done"]


class Work(StrEnum):
    TRANSCRIBE = "transcribe"
    GUESS = "guess"
    REVIEW = "review"


@dataclass(frozen=True, slots=True)
class Task:
    id: int
    token: str
    account_id: int
    charter_id: int
    work: Work
    state: State
    leased: bool
    changed_at: float


@dataclass(frozen=True, slots=True)
class Draft:
    revision: int = 0
    writer: str = ""
    sequence: int = 0
    saved_at: float = 0
    text: str = ""
    basis: str = ""  # of a review: what was being reviewed


def _select(db: Connection, condition: str, parameters: list[Any]) -> list[Task]:
    rows = db.execute(
        f"""SELECT id, token, account_id, charter_id, kind, state, leased_until, changed_at
        FROM tasks WHERE {condition} ORDER BY changed_at DESC""",
        parameters,
    )
    now = time.time()
    return [
        Task(key, token, account, charter, Work(kind), state, until > now, at)
        for key, token, account, charter, kind, state, until, at in rows
    ]


def find_task(db: Connection, account_id: int, token: str) -> Task | None:
    return next(iter(_select(db, "token = ? AND account_id = ?", [token, account_id])), None)


def tasks_of(db: Connection, account_id: int, work: Work, state: State | None = None) -> list[Task]:
    """A person's tasks at active charters that have an image, the latest first."""
    return _select(
        db,
        """account_id = ? AND kind = ? AND state = coalesce(?, state) AND EXISTS
        (SELECT 1 FROM active_charters c WHERE c.id = charter_id AND page_count > 0)""",
        [account_id, work.value, state],
    )


def open_task(
    db: Connection, account_id: int, charter_id: int, work: Work, *, lease: bool = True
) -> Task:
    """Start this person's task at the charter, or take it up again."""
    now = time.time()
    until = now + LEASE_SECONDS if lease else 0
    (task_id,) = db.execute(
        """INSERT INTO tasks VALUES (NULL, ?, ?, ?, ?, 'open', ?, ?)
        ON CONFLICT (account_id, kind, charter_id) DO UPDATE
        SET state = 'open', leased_until = excluded.leased_until, changed_at = excluded.changed_at
        RETURNING id""",
        [secrets.token_hex(12), account_id, charter_id, work.value, until, now],
    ).fetchone()
    return _select(db, "id = ?", [task_id])[0]


def close_task(db: Connection, task: Task, state: State) -> None:
    db.execute(
        "UPDATE tasks SET state = ?, leased_until = 0, changed_at = ? WHERE id = ?",
        [state, time.time(), task.id],
    )


def reopen_transcription(db: Connection, account_id: int | None, charter_id: int) -> None:
    """Put a returned transcription back on its author's desk, behind what they are doing now."""
    db.execute(
        """UPDATE tasks SET state = 'open', changed_at = 0
        WHERE account_id = ? AND kind = 'transcribe' AND charter_id = ?""",
        [account_id, charter_id],
    )


def renew_lease(db: Connection, task: Task) -> None:
    db.execute(
        "UPDATE tasks SET leased_until = ? WHERE id = ? AND leased_until > 0",
        [time.time() + LEASE_SECONDS, task.id],
    )


def forget_tasks(db: Connection, account_id: int) -> None:
    db.execute("DELETE FROM tasks WHERE account_id = ?", [account_id])


def draft_of(db: Connection, task: Task) -> Draft:
    sql = "SELECT revision, writer, sequence, saved_at, text, basis FROM drafts WHERE task_id = ?"
    return Draft(*db.execute(sql, [task.id]).fetchone() or ())


def write_draft(db: Connection, task: Task, draft: Draft) -> None:
    db.execute("REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?)", [task.id, *astuple(draft)])


def set_aside(db: Connection, task: Task, text: str, refused_writer: str | None = None) -> None:
    """Keep a text among the task's earlier drafts. Of a tab's refused saves, the last is kept."""
    db.execute(
        "REPLACE INTO earlier_drafts VALUES (NULL, ?, ?, ?, ?)",
        [task.id, refused_writer, time.time(), text],
    )
    db.execute(
        """DELETE FROM earlier_drafts WHERE id IN (
            SELECT id FROM earlier_drafts WHERE task_id = ?
            ORDER BY refused_writer IS NULL, id DESC LIMIT -1 OFFSET ?)""",
        [task.id, EARLIER_DRAFTS],
    )


def earlier_drafts(db: Connection, task: Task) -> list[tuple[float, str]]:
    """When each was set aside, and its text; the latest first."""
    sql = "SELECT saved_at, text FROM earlier_drafts WHERE task_id = ? ORDER BY id DESC"
    return db.execute(sql, [task.id]).fetchall()


def drafts_of(db: Connection, account_id: int) -> list[tuple[Task, Draft]]:
    """All of a person's tasks that have a draft, the latest first."""
    drafted = _select(db, "account_id = ? AND id IN (SELECT task_id FROM drafts)", [account_id])
    return [(task, draft_of(db, task)) for task in drafted]
