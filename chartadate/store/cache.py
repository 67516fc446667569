"""Computed features by content hash, in a database of their own that is safe to delete."""

import io
import json
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from chartadate.store.collection import Collection, connect
from chartadate.store.files import cache_folder


class FeatureCache:
    """Bytes by key, for one kind of feature. Put the feature's version in `kind`."""

    def __init__(self, collection: Collection, kind: str) -> None:
        self._path = cache_folder(collection) / f"{kind}.sqlite"

    def _open(self) -> Database:
        self._path.parent.mkdir(exist_ok=True)
        db = connect(self._path)
        db.execute("CREATE TABLE IF NOT EXISTS features (key TEXT PRIMARY KEY, value BLOB)")
        return db

    def read(self, keys: Iterable[str]) -> dict[str, bytes]:
        sql = "SELECT key, value FROM features WHERE key IN (SELECT value FROM json_each(?))"
        with closing(self._open()) as db:
            return dict(db.execute(sql, [json.dumps(list(keys))]))

    def write(self, values: Mapping[str, bytes]) -> None:
        with closing(self._open()) as db:
            db.execute("BEGIN IMMEDIATE")
            db.conn.executemany("REPLACE INTO features VALUES (?, ?)", values.items())
            db.conn.commit()


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack_arrays(packed: bytes) -> dict[str, NDArray[Any]]:
    with np.load(io.BytesIO(packed)) as arrays:
        return dict(arrays)
