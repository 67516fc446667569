"""The steps that bring a collection's database to the current format.

A released step never changes: a later format adds one at the end of `STEPS`.
"""

import sqlite3
from collections.abc import Iterator
from functools import partial
from importlib.resources import files

from sqlite_utils import Database, Migrations

STEPS = ("charters", "accounts", "models", "imports", "crowd", "decisions", "search", "hands")


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def _run(step: str, db: Database) -> None:
    # One at a time, since `executescript` would commit the migration's transaction.
    script = (files("chartadate.store") / "schema" / f"{step}.sql").read_text("utf-8")
    for statement in _statements(script):
        db.execute(statement)


migrations = Migrations("chartadate")
for _step in STEPS:
    migrations(name=_step)(partial(_run, _step))  # type: ignore[type-var]


def is_newer(db: Database) -> bool:
    """Whether a later release has taken this database past the steps known here."""
    return any(applied.name not in STEPS for applied in migrations.applied(db))
