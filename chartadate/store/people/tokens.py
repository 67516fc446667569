"""The secrets that stand for a person: sign-in cookies, invitations and reset links."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from enum import StrEnum
from sqlite3 import Connection
from typing import Literal

from chartadate.access.roles import Role

DAY = 24 * 60 * 60
SESSION_IDLE_DAYS = 90


class Purpose(StrEnum):
    FIRST = "first"  # makes the first archivist
    INVITATION = "invitation"
    RESET = "reset"


@dataclass(frozen=True, slots=True)
class Link:
    id: int
    purpose: Purpose
    role: Role
    account_id: int | None  # whose password it resets
    note: str
    uses_left: int
    expires_at: float


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _idle_limit() -> float:
    return time.time() - SESSION_IDLE_DAYS * DAY


def add_session(db: Connection, account_id: int) -> str:
    """Start a session and return the token for its cookie."""
    token = secrets.token_urlsafe(32)
    db.execute(
        "DELETE FROM sessions WHERE account_id = ? AND seen_at < ?", [account_id, _idle_limit()]
    )
    db.execute("INSERT INTO sessions VALUES (?, ?, ?)", [_hash(token), account_id, time.time()])
    return token


def find_session(db: Connection, token: str) -> tuple[int, float] | None:
    """The session's account, and when it was last renewed."""
    return db.execute(
        "SELECT account_id, seen_at FROM sessions WHERE token_hash = ? AND seen_at >= ?",
        [_hash(token), _idle_limit()],
    ).fetchone()


def renew_session(db: Connection, token: str) -> None:
    db.execute("UPDATE sessions SET seen_at = ? WHERE token_hash = ?", [time.time(), _hash(token)])


def end_session(db: Connection, token: str) -> None:
    db.execute("DELETE FROM sessions WHERE token_hash = ?", [_hash(token)])


def end_sessions(db: Connection, account_id: int, keep: str = "") -> None:
    """Sign an account out everywhere, except in the session `keep`."""
    db.execute(
        "DELETE FROM sessions WHERE account_id = ? AND token_hash != ?", [account_id, _hash(keep)]
    )


def add_link(
    db: Connection,
    purpose: Purpose,
    role: Role,
    *,
    days: int,
    uses: int = 1,
    note: str = "",
    account_id: int | None = None,
    made_by: int | None = None,
) -> str:
    """Make a link and return its token, which cannot be read back later."""
    token = secrets.token_urlsafe(18)
    expiry = time.time() + days * DAY
    db.execute("DELETE FROM links WHERE uses_left = 0 OR expires_at < ?", [time.time()])
    db.execute(
        "INSERT INTO links VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        [_hash(token), purpose.value, role.name.lower(), account_id, made_by, note, uses, expiry],
    )
    return token


def _open_links(db: Connection, column: str, value: str) -> list[Link]:
    rows = db.execute(
        f"""SELECT id, purpose, role, account_id, note, uses_left, expires_at FROM links
        WHERE {column} = ? AND uses_left > 0 AND expires_at >= ? ORDER BY id""",
        [value, time.time()],
    )
    return [Link(key, Purpose(why), Role[role.upper()], *rest) for key, why, role, *rest in rows]


def find_link(db: Connection, token: str) -> Link | None:
    return next(iter(_open_links(db, "token_hash", _hash(token))), None)


def open_invitations(db: Connection) -> list[Link]:
    return _open_links(db, "purpose", Purpose.INVITATION.value)


def use_link(db: Connection, link_id: int) -> None:
    db.execute("UPDATE links SET uses_left = uses_left - 1 WHERE id = ?", [link_id])


def drop_links(
    db: Connection, by: Literal["id", "purpose", "account_id", "made_by"], value: object
) -> None:
    """Only reset links have an `account_id`."""
    db.execute(f"DELETE FROM links WHERE {by} = ?", [value])
