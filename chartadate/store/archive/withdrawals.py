"""Charters that are out of the collection, and can be restored."""

import time
from dataclasses import dataclass
from sqlite3 import Connection

from chartadate.store.archive.decisions import author_name

# Whether anybody has worked on the charter `c`.
WORKED_ON = "({})".format(
    " OR ".join(
        f"EXISTS (SELECT 1 FROM {work})"
        for work in (
            *(
                f"{table} WHERE charter_id = c.id"
                for table in "withdrawals tasks versions guesses flags regions sightings".split()
            ),
            "decisions WHERE charter_id = c.id AND import_id IS NULL",
            "sample_notes WHERE kind IN ('hand', 'minim height') AND charter_id = c.id",
            "hand_verdicts WHERE c.id IN (charter_id, other_charter_id)",
        )
    )
)


@dataclass(frozen=True)
class Withdrawal:
    charter_id: int
    reference: str
    note: str
    author: str
    withdrawn_at: float | None  # None if it left with its import


def set_withdrawn(
    db: Connection, charter_id: int, withdrawn: bool, note: str, account_id: int | None
) -> None:
    row = [charter_id, withdrawn, note, account_id, time.time()]
    db.execute("INSERT INTO withdrawals VALUES (NULL, ?, ?, ?, ?, ?)", row)
    sql = "UPDATE charters SET withdrawn = ?, taken_back = 0 WHERE id = ?"
    db.execute(sql, [withdrawn, charter_id])


def list_withdrawn(db: Connection) -> list[Withdrawal]:
    """The latest first. Of an undone import's charters, those that hold people's work."""
    rows = db.execute(
        f"""SELECT c.id, reference, coalesce(note, ''), {author_name("a")}, w.created_at
        FROM charters c LEFT JOIN withdrawals w
            ON c.withdrawn AND w.id = (SELECT max(id) FROM withdrawals WHERE charter_id = c.id)
        LEFT JOIN accounts a ON a.id = account_id
        WHERE (c.withdrawn OR taken_back) AND {WORKED_ON}
            AND +practice <= coalesce((SELECT practice FROM active_set), 0)
        ORDER BY w.id DESC, c.id"""
    )
    return [Withdrawal(*row) for row in rows]
