"""The collection's files, each of which appears whole or not at all, and copies of its database."""

import hashlib
import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from chartadate.errors import ChartadateError
from chartadate.store.collection import Collection, connect
from chartadate.store.migrations import is_newer


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.partial{path.suffix}")
    try:
        yield scratch
        flush(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def image_path(collection: Collection, image_hash: str) -> Path:
    return _image_in(collection.folder, image_hash)


def _image_in(folder: Path, image_hash: str) -> Path:
    return folder / "images" / image_hash[:2] / image_hash


def save_image(collection: Collection, content: bytes) -> str:
    """Keep an image file's bytes and return their hash."""
    image_hash = hashlib.sha256(content).hexdigest()
    path = image_path(collection, image_hash)
    if not path.exists():
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    return image_hash


def is_sound(collection: Collection, image_hash: str, content: bytes | None = None) -> bool:
    """Whether an image's file holds what it was saved with. Its `content` spares the hashing."""
    try:
        stored = image_path(collection, image_hash).read_bytes()
    except OSError:
        return False
    return stored == content or hashlib.sha256(stored).hexdigest() == image_hash


def stored_images(collection: Collection) -> set[str]:
    return {path.name for path in (collection.folder / "images").glob("??/" + "[0-9a-f]" * 64)}


def model_folder(collection: Collection, model_id: int) -> Path:
    return collection.folder / "models" / str(model_id)


def cache_folder(collection: Collection) -> Path:
    """Holds only what can be computed again, so it is safe to delete and is not backed up."""
    return collection.database.with_name("cache")


def model_path(collection: Collection, model_id: int) -> Path:
    return model_folder(collection, model_id) / "model.bin"


def take_snapshot(collection: Collection, path: Path) -> None:
    """Copy the database as it is at one moment. Writers need not wait."""
    with collection.reading() as db, closing(connect(path)) as copy:
        db.backup(copy)


def files_named_in(path: Path) -> tuple[list[str], list[int]]:
    """The hashes of the images, and the ids of the kept models, that a snapshot refers to."""
    with closing(connect(path)) as db:
        images = db.execute(
            "SELECT image_hash FROM pages UNION SELECT image_hash FROM replaced_images"
        ).fetchall()
        models = db.execute(
            "SELECT id FROM runs WHERE chosen IS NOT NULL AND NOT pruned"
        ).fetchall()
    return [image_hash for (image_hash,) in images], [model_id for (model_id,) in models]


def charters_showing(db: sqlite3.Connection, image_hash: str) -> list[str]:
    sql = """SELECT DISTINCT reference FROM pages JOIN charters ON id = charter_id
        WHERE image_hash = ?"""
    return [reference for (reference,) in db.execute(sql, [image_hash])]


def forget_lost_downloads(path: Path) -> None:
    """A download that resumes trusts its list, so that must name only images that are there."""
    sql = "SELECT charter_id, address, json_extract(value, '$[0]') FROM downloads, json_each(pages)"
    with closing(connect(path)) as db:
        for *key, image_hash in db.execute(sql).fetchall():
            if not _image_in(path.parent, image_hash).exists():
                db.execute("DELETE FROM downloads WHERE charter_id = ? AND address = ?", key)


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
