"""What has been computed, under a key that names what it was made from. It is safe to delete."""

import hashlib
import io
import json
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from sqlite3 import Connection
from typing import Any

from chartadate import serialising
from chartadate.store.collection import Collection, connect
from chartadate.store.files import cache_folder, replacing


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


class Cache:
    """Results of one kind, all or the last few. Put the version of what makes them in `kind`."""

    def __init__(self, collection: Collection, kind: str, keep: int | None = None) -> None:
        self._path, self._keep = cache_folder(collection) / f"{kind}.sqlite", keep
        # The two differ for a read-only collection, whose results are worth copying.
        kept = collection.folder / "cache" / self._path.name
        if collection.read_only and not self._path.exists() and os.access(kept, os.R_OK):
            with replacing(self._path) as scratch:
                shutil.copyfile(kept, scratch)

    def _open(self) -> Connection:
        self._path.parent.mkdir(exist_ok=True)
        db = connect(self._path)
        db.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB)")
        return db

    def recent(self) -> list[str]:
        """The keys, the newest first."""
        with closing(self._open()) as db:
            return [key for (key,) in db.execute("SELECT key FROM results ORDER BY rowid DESC")]

    def read(self, keys: Iterable[str]) -> dict[str, Any]:
        sql = "SELECT key, value FROM results WHERE key IN (SELECT value FROM json_each(?))"
        with closing(self._open()) as db:
            rows = db.execute(sql, [json.dumps(list(keys))])
            return {key: serialising.load(bytearray(value)) for key, value in rows}

    def write(self, results: Mapping[str, Any]) -> None:
        with closing(self._open()) as db, db:
            db.execute("BEGIN IMMEDIATE")
            for key, result in results.items():
                serialising.dump(result, file := io.BytesIO())
                db.execute("REPLACE INTO results VALUES (?, ?)", [key, file.getbuffer()])
            last = "SELECT max(rowid) - ? FROM results"
            db.execute(f"DELETE FROM results WHERE rowid <= ({last})", [self._keep])

    def get(self, key: str, compute: Callable[[], Any]) -> Any:
        if not (found := self.read([key])):
            self.write(found := {key: compute()})
        return found[key]
