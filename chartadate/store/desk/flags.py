"""Images that volunteers could not read."""

import time
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

Ruling = Literal["upheld", "dismissed"]


@dataclass(frozen=True, slots=True)
class Flag:
    charter_id: int
    reference: str
    author: str  # empty for a deleted account
    note: str
    upheld: bool
    withheld: bool  # whether the charter has left the queues


def add_flag(db: Connection, charter_id: int, account_id: int, note: str) -> None:
    db.execute(
        "INSERT INTO flags VALUES (NULL, ?, ?, ?, 'open', ?)",
        [charter_id, account_id, note, time.time()],
    )


def standing_flags(db: Connection) -> list[Flag]:
    """The flags that have not been dismissed, undecided ones first."""
    rows = db.execute(
        """SELECT charter_id, reference, iif(deleted, '', name), note, state = 'upheld' AS upheld,
            charter_id IN withheld_charters
        FROM flags f CROSS JOIN active_charters c ON c.id = charter_id
        CROSS JOIN accounts a ON a.id = account_id
        WHERE state = 'upheld' OR (state = 'open' AND NOT blocked) ORDER BY upheld, f.id"""
    )
    return [Flag(a, b, c, d, bool(upheld), bool(out)) for a, b, c, d, upheld, out in rows]


def flags_by(db: Connection, account_id: int) -> list[tuple[int, float, str]]:
    """The charter, time and note of each of a person's flags."""
    sql = "SELECT charter_id, created_at, note FROM flags WHERE account_id = ? ORDER BY id"
    return db.execute(sql, [account_id]).fetchall()


def decide_flags(db: Connection, charter_id: int, verdict: Ruling) -> None:
    db.execute(
        "UPDATE flags SET state = ? WHERE charter_id = ? AND state != 'dismissed'",
        [verdict, charter_id],
    )
