"""People's accounts."""

import time
import unicodedata
from dataclasses import dataclass
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role

FORMER = "Former volunteer"


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    name: str
    role: Role
    created_at: float
    blocked: bool
    on_leaderboard: bool
    credited: bool  # agreed to be named in exports
    deleted: bool

    @property
    def standing(self) -> str:
        return "deleted" if self.deleted else self.role.name.lower()

    @property
    def actor(self) -> Actor:
        return Actor(self.id, self.name, self.role)


def former_name(account_id: int) -> str:
    """What archivists call a deleted account."""
    return f"{FORMER} {account_id}"


def name_key(name: str) -> str:
    """What two names share when they differ only in case, spacing or the form of a letter."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _select(db: Connection, condition: str, parameters: list[int | str]) -> list[Account]:
    rows = db.execute(
        f"""SELECT id, name, role, created_at, blocked, on_leaderboard, credited, deleted
        FROM accounts WHERE {condition} ORDER BY deleted, name_key, id""",
        parameters,
    )
    return [
        Account(key, name or former_name(key), Role[role.upper()], joined, *map(bool, flags))
        for key, name, role, joined, *flags in rows
    ]


def list_accounts(db: Connection) -> list[Account]:
    """With the deleted ones that have left any work behind."""
    condition = """NOT deleted OR id IN (SELECT account_id FROM flags)
        OR EXISTS (SELECT 1 FROM versions WHERE account_id = accounts.id)
        OR EXISTS (SELECT 1 FROM guesses WHERE account_id = accounts.id)"""
    return _select(db, condition, [])


def work_done(db: Connection, account_id: int) -> tuple[int, int, int, float]:
    """How many versions, guesses and flags are an account's, and when it made the last."""
    return db.execute(
        """SELECT sum(what = 1), sum(what = 2), sum(what = 3), max(created_at) FROM (
            SELECT 1 AS what, account_id, created_at FROM versions
            UNION ALL SELECT 2, account_id, created_at FROM guesses
            UNION ALL SELECT 3, account_id, created_at FROM flags
        ) WHERE account_id = ?""",
        [account_id],
    ).fetchone()


def get_account(db: Connection, account_id: int) -> Account | None:
    return next(iter(_select(db, "id = ? AND NOT deleted", [account_id])), None)


def find_account(db: Connection, name: str) -> Account | None:
    return next(iter(_select(db, "name_key = ?", [name_key(name)])), None)


def archivists(db: Connection) -> list[Account]:
    """The archivists who can sign in."""
    return _select(db, "role = 'archivist' AND NOT blocked AND NOT deleted", [])


def credited_names(db: Connection) -> dict[int | None, str]:
    return dict(db.execute("SELECT id, name FROM accounts WHERE credited"))


def add_account(
    db: Connection, name: str, password_hash: str, role: Role, credited: bool = False
) -> Actor:
    cursor = db.execute(
        """INSERT INTO accounts (name, name_key, password_hash, role, credited, created_at)
        VALUES (?, ?, ?, ?, ?, ?)""",
        [name, name_key(name), password_hash, role.name.lower(), credited, time.time()],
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
        on_leaderboard = 0, credited = 0, created_at = 0 WHERE id = ?""",
        [account_id],
    )
