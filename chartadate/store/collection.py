"""A collection's folder and the connections to its database."""

import os
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import Concatenate, ParamSpec, TypeVar

from chartadate.errors import ChartadateError
from chartadate.store.migrations import STEPS, applied_steps, is_newer, migrate
from chartadate.store.scratch import scratch_folder

DATABASE_NAME = "collection.sqlite"
BUSY_SECONDS = 60
IDLE_READERS = 8
OLDEST_SQLITE = (3, 37)
# All that may change in the working copy of a read-only collection, since none of it is kept.
COMPUTED_TABLES = ("estimates", "curves")

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def connect(path: Path) -> Connection:
    """A connection that any thread may use, one at a time, with explicit transactions."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise ChartadateError(
            f"chartadate needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this "
            f"Python has {sqlite3.sqlite_version}. Install chartadate with a newer Python, such "
            "as one from python.org, conda-forge or uv."
        )
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA recursive_triggers = ON")
    return db


class Collection:
    """One collection, created if the folder has none. Threads may share it.

    A read-only one is used through a temporary copy of its database and cache, where its format
    and its estimates can be brought up to date. Any other change is refused.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.database = self.folder / DATABASE_NAME
        self._readers: list[Connection] = []
        self._write_lock = threading.Lock()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.read_only = self.database.exists() and not all(
            os.access(path, os.W_OK) for path in (self.folder, self.database)
        )
        with ExitStack() as stack:
            if self.read_only:
                scratch = stack.enter_context(scratch_folder(Path(tempfile.gettempdir())))
                self.database = _copy(self.database, scratch / DATABASE_NAME)
            self._migrate()
            self._writer = stack.enter_context(closing(connect(self.database)))
            self._opened = stack.pop_all()
        if self.read_only:
            self._writer.set_authorizer(_only_computed)

    def require_writable(self) -> None:
        if self.read_only:
            raise ChartadateError(
                f"The collection in {self.folder} is read-only, or belongs to another user. "
                "It can be exported and backed up, but not changed."
            )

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
        try:
            with self._write_lock, _transaction(self._writer, "BEGIN IMMEDIATE"):
                yield self._writer
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_AUTH:
                self.require_writable()
            raise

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
        self._opened.close()


def _copy(database: Path, path: Path) -> Path:
    log = Path(f"{database}-wal")
    if log.exists() and Path(f"{database}-shm").exists():  # somebody may be writing to it
        live = sqlite3.connect(f"{database.as_uri()}?mode=ro", BUSY_SECONDS, uri=True)
        with closing(live), closing(connect(path)) as copy:
            live.backup(copy)
    else:  # SQLite could not open it without making those two files
        shutil.copyfile(database, path)
        if log.exists():
            shutil.copyfile(log, f"{path}-wal")
    return path


def _only_computed(action: int, table: str | None, *_: object) -> int:
    writes = action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
    # SQLite notes `json_each` in its own table when that is first used.
    allowed = not writes or table in (*COMPUTED_TABLES, "sqlite_master")
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


@contextmanager
def _transaction(db: Connection, begin: str) -> Iterator[None]:
    db.execute(begin)
    try:
        yield
        db.commit()
    finally:
        db.rollback()
