"""Volunteers' guesses, and what each volunteer had seen when guessing."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from sqlite3 import Connection

from chartadate.dates.ranges import YearRange
from chartadate.store.charters import among


class Made(StrEnum):
    BLIND = "blind"
    AFTER_READING = "after reading"
    AFTER_ANSWER = "after the answer"


class Shown(StrEnum):
    OWN_TEXT = "own text"
    TEXT = "text"  # somebody else's
    ANSWER = "answer"


@dataclass(frozen=True, slots=True)
class StoredGuess:
    charter_id: int
    account_id: int
    years: YearRange
    made: Made
    created_at: float
    truth: YearRange | None
    original: bool

    @property
    def scored(self) -> bool:
        """Whether it tests the volunteer. A copy is in a later hand than its date."""
        return self.made is Made.BLIND and self.original and bool(self.truth and self.truth.closed)


def add_guess(
    db: Connection, charter_id: int, account_id: int, years: YearRange, made: Made
) -> None:
    db.execute(
        "INSERT INTO guesses VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        [charter_id, account_id, *years.ends, made.value, time.time()],
    )


def _select(db: Connection, condition: str, parameters: list[str]) -> list[StoredGuess]:
    rows = db.execute(
        f"""SELECT charter_id, account_id, g.year_min, g.year_max, made, g.created_at,
            c.year_min, c.year_max, tradition = 'original'
        FROM guesses g CROSS JOIN active_charters c ON c.id = charter_id
        CROSS JOIN accounts a ON a.id = account_id WHERE {condition} ORDER BY g.id""",
        parameters,
    )
    return [
        StoredGuess(key, who, YearRange(a, b), Made(made), at, YearRange.of(c, d), bool(original))
        for key, who, a, b, made, at, c, d, original in rows
    ]


def guesses_at(db: Connection, ids: Iterable[int] | None = None) -> list[StoredGuess]:
    """The guesses at these charters, or at all, oldest first, without blocked accounts'."""
    condition, parameters = ("1", []) if ids is None else among("charter_id", ids)
    return _select(db, f"NOT blocked AND {condition}", parameters)


def guesses_by(db: Connection, account_ids: Iterable[int]) -> list[StoredGuess]:
    return _select(db, *among("account_id", account_ids))


def listed_names(db: Connection) -> dict[int, str]:
    """The names of those who agreed to be named beside their figures."""
    return dict(db.execute("SELECT id, name FROM accounts WHERE on_leaderboard AND NOT deleted"))


def note_seen(db: Connection, account_id: int, charter_ids: Iterable[int], what: Shown) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO things_seen VALUES (?, ?, ?)",
        [(account_id, charter_id, what.value) for charter_id in charter_ids],
    )


def charters_seen(db: Connection, account_id: int, what: Shown) -> set[int]:
    sql = "SELECT charter_id FROM things_seen WHERE account_id = ? AND what = ?"
    return {charter_id for (charter_id,) in db.execute(sql, [account_id, what.value])}


def seen_of(db: Connection, account_id: int, charter_id: int) -> set[Shown]:
    """What a person has seen of a charter, of its group, or of another with the same image."""
    rows = db.execute(
        """SELECT DISTINCT what FROM things_seen CROSS JOIN charters c ON c.id = charter_id
        WHERE account_id = :account AND (
            c.id = :charter
            OR c.group_name = (SELECT nullif(group_name, '') FROM charters WHERE id = :charter)
            OR c.id IN (SELECT twin.charter_id FROM pages JOIN pages twin USING (image_hash)
                WHERE pages.charter_id = :charter)
        )""",
        {"account": account_id, "charter": charter_id},
    )
    return {Shown(what) for (what,) in rows}


def forget_seen(db: Connection, account_id: int) -> None:
    db.execute("DELETE FROM things_seen WHERE account_id = ?", [account_id])
