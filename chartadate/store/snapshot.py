"""Copying a collection's database, and checking such a copy."""

import sqlite3
from contextlib import closing
from pathlib import Path

from chartadate.errors import ChartadateError
from chartadate.store.collection import Collection, connect
from chartadate.store.migrations import is_newer


def take_snapshot(collection: Collection, path: Path) -> None:
    """Copy the database as it is at one moment. Writers need not wait."""
    with collection.reading() as db, closing(connect(path)) as copy:
        db.conn.backup(copy.conn)


def files_named_in(path: Path) -> tuple[list[str], list[int]]:
    """The hashes of the images, and the runs with a model, that a snapshot refers to."""
    with closing(connect(path)) as db:
        images = db.execute("SELECT DISTINCT image_hash FROM pages").fetchall()
        runs = db.execute("SELECT id FROM runs WHERE chosen IS NOT NULL AND NOT pruned").fetchall()
    return [image_hash for (image_hash,) in images], [run_id for (run_id,) in runs]


def check_snapshot(path: Path) -> None:
    with closing(connect(path)) as db:
        if db.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise ChartadateError("Its database is damaged.")
        if is_newer(db):
            raise ChartadateError("It is from a newer release; upgrade chartadate to restore it.")


def is_in_use(path: Path) -> bool:
    """Whether any program has this database open."""
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
        try:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorname.startswith("SQLITE_BUSY")
    return False
