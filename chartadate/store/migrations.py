"""The steps that bring a collection's database to the current format.

A released step never changes: a later format adds one at the end of `STEPS`.
"""

import sqlite3
from datetime import UTC, datetime
from functools import partial
from importlib.resources import files
from sqlite3 import Connection

STEPS = (
    *("charters", "accounts", "models", "imports", "crowd", "decisions", "search", "hands"),
    *("caveats", "absent_forms", "reviews", "import_log", "lasting_decisions", "private_columns"),
)


def applied_steps(db: Connection) -> set[str]:
    """From the ledger that sqlite-utils keeps. A new database has none."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = '_sqlite_migrations'").fetchone():
        return set()
    return {name for (name,) in db.execute("SELECT name FROM _sqlite_migrations")}


def is_newer(db: Connection) -> bool:
    """Whether a later release has taken this database past the steps known here."""
    return not applied_steps(db) <= set(STEPS)


def migrate(db: Connection) -> None:
    """Give a new database every step, or upgrade an older one. Call it in a transaction."""
    if not applied_steps(db):
        for step in ("ledger", *STEPS):
            _run(step, db)
        stamps = [(step, str(datetime.now(UTC))) for step in STEPS]
        db.executemany("INSERT INTO _sqlite_migrations VALUES (NULL, 'chartadate', ?, ?)", stamps)
        return
    from sqlite_utils import Database, Migrations  # it loads pandas

    migrations = Migrations("chartadate")
    for step in STEPS:
        migrations(name=step)(partial(_run, step, db))  # type: ignore[type-var]
    migrations.apply(Database(db, execute_plugins=False))


def _run(step: str, db: Connection, *_: object) -> None:
    # A statement at a time, since `executescript` would commit the migration's transaction.
    script = (files("chartadate.store") / "schema" / f"{step}.sql").read_text("utf-8")
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
