"""The log of imports: what each changed, and undoing it."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from chartadate.store.archive.decisions import author_name, undo_imported
from chartadate.store.importing.catalogue import ImportPlan, as_json, write_values


@dataclass(frozen=True)
class LoggedImport:
    number: int
    source: str
    author: str
    started_at: float
    summary: str
    undone_by: str
    undone_at: float | None


def begin(db: Connection, source: str, account_id: int | None) -> int:
    sql = "INSERT INTO imports (source, account_id, started_at) VALUES (?, ?, ?)"
    return int(db.execute(sql, [source, account_id, time.time()]).lastrowid or 0)


def note_change(db: Connection, number: int, charter_id: int, plan: ImportPlan) -> None:
    values = (as_json(plan.before), as_json(plan.after)) if plan.charter_id else (None, None)
    db.execute(
        "INSERT INTO import_changes VALUES (NULL, ?, ?, ?, ?)", [number, charter_id, *values]
    )


def sum_up(db: Connection, number: int, summary: str) -> bool:
    """Note how far the import has come. False if it has been undone meanwhile."""
    sql = "UPDATE imports SET summary = ? WHERE id = ? AND undone_at IS NULL"
    return bool(db.execute(sql, [summary, number]).rowcount)


def list_imports(db: Connection) -> list[LoggedImport]:
    """The newest first."""
    rows = db.execute(
        f"""SELECT i.id, source, {author_name("a")}, started_at, summary,
            iif(undone_at IS NULL, '', {author_name("b")}), undone_at
        FROM imports i LEFT JOIN accounts a ON a.id = account_id
        LEFT JOIN accounts b ON b.id = undone_by ORDER BY i.id DESC"""
    )
    return [LoggedImport(*row) for row in rows]


def changes(db: Connection, number: int) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Each changed charter's id, and its values before and after."""
    rows = db.execute(
        """SELECT reference, coalesce(before, '{"taken_back": 1}'), coalesce(after, '{}')
        FROM import_changes i JOIN charters c ON c.id = charter_id
        WHERE import_id = ? ORDER BY i.id""",
        [number],
    )
    return ((name, json.loads(before), json.loads(after)) for name, before, after in rows)


def built_on(db: Connection, number: int) -> list[int]:
    """The later imports that have changed one of the same charters, the newest first."""
    rows = db.execute(
        """SELECT DISTINCT import_id FROM import_changes
        WHERE import_id IN (SELECT id FROM imports WHERE id > ?1 AND undone_at IS NULL)
            AND charter_id IN (SELECT charter_id FROM import_changes WHERE import_id = ?1)
        ORDER BY 1 DESC""",
        [number],
    )
    return [later for (later,) in rows]


def undo(db: Connection, number: int, account_id: int | None) -> None:
    own = "FROM import_changes WHERE import_id = ? AND before IS"
    sql = f"SELECT charter_id, before {own} NOT NULL ORDER BY id DESC"
    for charter_id, before in db.execute(sql, [number]):
        write_values(db, charter_id, json.loads(before))
    db.execute(
        f"UPDATE charters SET taken_back = 1 WHERE id IN (SELECT charter_id {own} NULL)", [number]
    )
    undo_imported(db, number, account_id)
    sql = "UPDATE imports SET undone_by = ?, undone_at = ? WHERE id = ?"
    db.execute(sql, [account_id, time.time(), number])
