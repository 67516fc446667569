"""The versions of charters' texts, and what follows from them."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from chartadate.crowd.versions import Round, Version, VersionKind
from chartadate.store.charters import among


@dataclass(frozen=True)
class ProgressCounts:
    charters: int
    photographed: int
    with_text: int
    untranscribed: int  # photographed, and still without a text
    transcribed: int  # by volunteers
    approved: int
    unreviewed: int
    guesses: int
    volunteers: int  # who have transcribed or guessed


def insert_version(
    db: Connection,
    charter_id: int,
    account_id: int | None,
    kind: VersionKind,
    text: str,
    note: str,
    subject_id: int | None,
) -> int:
    (version_id,) = db.execute(
        "INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        [charter_id, account_id, kind.value, subject_id, time.time(), note, text],
    ).fetchone()
    return int(version_id)


def mark_undone(db: Connection, version_id: int) -> None:
    db.execute("INSERT INTO undone_approvals VALUES (?, ?)", [version_id, time.time()])


def save_standing(db: Connection, charter_id: int, current: Round, text: str | None) -> None:
    db.execute("UPDATE texts SET crowd_text = ? WHERE charter_id = ?", [text, charter_id])
    db.execute(
        "REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            charter_id,
            len(current.submissions),
            current.collecting,
            len(current.unreviewed),
            current.approval is not None,
            current.sent_back.created_at if current.sent_back else None,
            time.time(),
        ],
    )


def versions_by_charter(db: Connection, ids: Iterable[int] | None) -> dict[int, list[Version]]:
    """Each charter's versions, oldest first."""
    condition, parameters = among("charter_id", ids)
    found = defaultdict(list)
    for key, charter_id, account_id, author, blocked, undone, kind, *rest in db.execute(
        f"""SELECT v.id, charter_id, account_id, iif(deleted = 0, name, ''), blocked,
            v.id IN (SELECT version_id FROM undone_approvals),
            kind, subject_id, v.created_at, note, text, blocked_after
        FROM versions v LEFT JOIN accounts ON accounts.id = account_id
        WHERE {condition} ORDER BY v.id""",
        parameters,
    ):
        fields = key, charter_id, account_id, author, bool(blocked), bool(undone)
        found[charter_id].append(Version(*fields, VersionKind(kind), *rest))
    return dict(found)


def versions_of(db: Connection, charter_id: int) -> list[Version]:
    return versions_by_charter(db, [charter_id]).get(charter_id, [])


def charters_worked_on(db: Connection, account_id: int) -> list[int]:
    sql = "SELECT DISTINCT charter_id FROM versions WHERE account_id = ?"
    return [charter_id for (charter_id,) in db.execute(sql, [account_id])]


def texts_with_blocked_work(db: Connection) -> dict[int, str | None]:
    """The stored text from volunteers of each charter that a blocked account has worked on."""
    return dict(
        db.execute(
            """SELECT charter_id, crowd_text FROM texts WHERE charter_id IN (SELECT charter_id
            FROM accounts a CROSS JOIN versions ON account_id = a.id WHERE blocked)"""
        )
    )


def catalogue_text(db: Connection, charter_id: int) -> str:
    sql = "SELECT catalogue_text FROM texts WHERE charter_id = ?"
    return str(db.execute(sql, [charter_id]).fetchone()[0])


def recently_changed(db: Connection, count: int) -> list[str]:
    """The references of the charters whose versions changed last."""
    rows = db.execute(
        """SELECT reference FROM standings CROSS JOIN active_charters ON id = charter_id
        ORDER BY changed_at DESC LIMIT ?""",
        [count],
    )
    return [reference for (reference,) in rows]


def progress_counts(db: Connection) -> ProgressCounts:
    charters = db.execute(
        """SELECT count(*), total(page_count > 0), total(text_length > 0),
            total(page_count > 0 AND text_length = 0) FROM active_charters"""
    ).fetchone()
    standings = db.execute(
        """SELECT total(submissions > 0), total(approved), total(unreviewed > 0)
        FROM standings CROSS JOIN active_charters ON id = charter_id"""
    ).fetchone()
    people = db.execute(
        """SELECT total(guess), count(DISTINCT account_id) FROM (
            SELECT account_id, charter_id, 1 AS guess FROM guesses UNION ALL
            SELECT account_id, charter_id, 0 FROM versions
            WHERE kind IN ('submitted', 'second reading')
        ) CROSS JOIN active_charters c ON c.id = charter_id
        CROSS JOIN accounts a ON a.id = account_id WHERE NOT blocked"""
    ).fetchone()
    return ProgressCounts(*map(int, (*charters, *standings, *people)))


def leaderboard(db: Connection, count: int) -> list[tuple[str, int, int, int]]:
    """The busiest of those who asked to be listed: charters transcribed, reviewed, guessed at."""
    return db.execute(
        """SELECT name,
            (SELECT count(DISTINCT charter_id) FROM versions
                CROSS JOIN active_charters c ON c.id = charter_id
                WHERE account_id = a.id AND kind IN ('submitted', 'second reading')) AS texts,
            (SELECT count(DISTINCT charter_id) FROM versions
                CROSS JOIN active_charters c ON c.id = charter_id
                WHERE account_id = a.id AND kind IN ('approved', 'corrected', 'returned')
                AND versions.id NOT IN (SELECT version_id FROM undone_approvals)) AS seen,
            (SELECT count(DISTINCT charter_id) FROM guesses
                CROSS JOIN active_charters c ON c.id = charter_id
                WHERE account_id = a.id) AS guessed
        FROM accounts a WHERE on_leaderboard AND NOT blocked AND NOT deleted
        ORDER BY texts DESC, seen DESC, guessed DESC, name LIMIT ?""",
        [count],
    ).fetchall()
