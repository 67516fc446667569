"""A collection's folder and the connections to its database."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import Concatenate, ParamSpec, TypeVar

from chartadate.errors import ChartadateError
from chartadate.store.migrations import STEPS, applied_steps, is_newer, migrate

DATABASE_NAME = "collection.sqlite"
BUSY_SECONDS = 60
IDLE_READERS = 8

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def connect(path: Path) -> Connection:
    """A connection that any thread may use, one at a time, with explicit transactions."""
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA recursive_triggers = ON")
    return db


class Collection:
    """One collection, created if the folder has none. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.database = self.folder / DATABASE_NAME
        self._readers: list[Connection] = []
        self._write_lock = threading.Lock()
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
            if applied_steps(db) != set(STEPS):
                db.execute("PRAGMA journal_mode = WAL")
                with _transaction(db, "BEGIN IMMEDIATE"):
                    migrate(db)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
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
    def writing(self) -> Iterator[Connection]:
        """One transaction, on disk when the block ends. Keep it short: others wait for it."""
        with self._write_lock, _transaction(self._writer, "BEGIN IMMEDIATE"):
            yield self._writer

    def read(
        self,
        query: Callable[Concatenate[Connection, Arguments], Result],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        """The result of one query, in a snapshot of its own."""
        with self.reading() as db:
            return query(db, *arguments, **named)

    def close(self) -> None:
        while self._readers:
            self._readers.pop().close()
        self._writer.close()


@contextmanager
def _transaction(db: Connection, begin: str) -> Iterator[None]:
    db.execute(begin)
    try:
        yield
        db.commit()
    finally:
        db.rollback()
