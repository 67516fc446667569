"""A collection's folder and the connections to its database."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from chartadate.errors import ChartadateError
from chartadate.store.migrations import is_newer, migrations

DATABASE_NAME = "collection.sqlite"
BUSY_SECONDS = 60
IDLE_READERS = 8


def connect(path: Path) -> Database:
    """A connection that any thread may use, one at a time, with explicit transactions."""
    connection = sqlite3.connect(
        path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    db = Database(connection, execute_plugins=False)
    db.execute("PRAGMA foreign_keys = ON")
    return db


class Collection:
    """One collection, created if the folder has none. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.database = self.folder / DATABASE_NAME
        self._readers: list[Database] = []
        self._write_lock = threading.RLock()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._migrate()
        self._writer = connect(self.database)

    def _migrate(self) -> None:
        with closing(connect(self.database)) as db:
            if is_newer(db):
                raise ChartadateError(
                    f"The collection in {self.folder} was saved by a newer release of chartadate. "
                    "It has been left untouched; upgrade chartadate to open it."
                )
            if migrations.pending(db):
                db.execute("PRAGMA journal_mode = WAL")
                with _transaction(db, "BEGIN IMMEDIATE"):
                    migrations.apply(db)

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """A read-only snapshot. It never waits for a writer."""
        try:
            db = self._readers.pop()
        except IndexError:
            db = connect(self.database)
            db.execute("PRAGMA query_only = ON")
        try:
            with _transaction(db, "BEGIN"):
                yield db
        finally:
            if len(self._readers) < IDLE_READERS:
                self._readers.append(db)
            else:
                db.close()

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction, on disk when the block ends. Keep it short: others wait for it."""
        with self._write_lock:
            db = self._writer
            with db.atomic() if db.conn.in_transaction else _transaction(db, "BEGIN IMMEDIATE"):
                yield db

    def close(self) -> None:
        while self._readers:
            self._readers.pop().close()
        self._writer.close()


@contextmanager
def _transaction(db: Database, begin: str) -> Iterator[None]:
    db.execute(begin)
    try:
        yield
        db.conn.commit()
    finally:
        db.conn.rollback()
