"""People's accounts."""

import time
import unicodedata
from dataclasses import dataclass
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    name: str
    role: Role
    blocked: bool
    on_leaderboard: bool
    created_at: float

    @property
    def actor(self) -> Actor:
        return Actor(self.id, self.name, self.role)


def name_key(name: str) -> str:
    """What two names share when they differ only in case, spacing or the form of a letter."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _select(db: Connection, condition: str, parameters: list[int | str]) -> list[Account]:
    rows = db.execute(
        f"""SELECT id, name, role, blocked, on_leaderboard, created_at FROM accounts
        WHERE NOT deleted AND {condition} ORDER BY name_key""",
        parameters,
    )
    return [
        Account(key, name, Role[role.upper()], bool(blocked), bool(listed), created_at)
        for key, name, role, blocked, listed, created_at in rows
    ]


def list_accounts(db: Connection) -> list[Account]:
    return _select(db, "true", [])


def get_account(db: Connection, account_id: int) -> Account | None:
    return next(iter(_select(db, "id = ?", [account_id])), None)


def find_account(db: Connection, name: str) -> Account | None:
    return next(iter(_select(db, "name_key = ?", [name_key(name)])), None)


def archivists(db: Connection) -> list[Account]:
    """The archivists who can sign in."""
    return _select(db, "role = 'archivist' AND NOT blocked", [])


def add_account(db: Connection, name: str, password_hash: str, role: Role) -> Actor:
    cursor = db.execute(
        """INSERT INTO accounts (name, name_key, password_hash, role, created_at)
        VALUES (?, ?, ?, ?, ?)""",
        [name, name_key(name), password_hash, role.name.lower(), time.time()],
    )
    return Actor(cursor.lastrowid, name, role)


def password_hash_of(db: Connection, account_id: int) -> str:
    return db.execute("SELECT password_hash FROM accounts WHERE id = ?", [account_id]).fetchone()[0]


def update(db: Connection, account_id: int, **columns: object) -> None:
    assignments = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE accounts SET {assignments} WHERE id = ?", [*columns.values(), account_id])


def erase_account(db: Connection, account_id: int) -> None:
    """Keep the row that the person's work refers to, but nothing that says who they were."""
    db.execute(
        """UPDATE accounts SET name = '', name_key = NULL, password_hash = '', deleted = 1,
        on_leaderboard = 0, created_at = 0 WHERE id = ?""",
        [account_id],
    )
