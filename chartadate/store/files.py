"""The collection's files. Each appears whole or not at all."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chartadate.store.collection import Collection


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
    return collection.folder / "images" / image_hash[:2] / image_hash


def save_image(collection: Collection, content: bytes) -> str:
    """Keep an image file's bytes and return their hash."""
    image_hash = hashlib.sha256(content).hexdigest()
    path = image_path(collection, image_hash)
    if not path.exists():
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    return image_hash


def model_folder(collection: Collection, run_id: int) -> Path:
    return collection.folder / "models" / str(run_id)


def cache_folder(collection: Collection) -> Path:
    """Holds only what can be computed again, so it is safe to delete and is not backed up."""
    return collection.folder / "cache"
