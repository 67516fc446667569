"""Computed arrays in the cache folder, each under a key that names what they were made from."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from numpy.typing import NDArray

from chartadate.store.cache import pack_arrays, unpack_arrays
from chartadate.store.collection import Collection
from chartadate.store.files import cache_folder, replacing

Arrays = Mapping[str, NDArray[Any]]


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


class Shelf:
    """The last few results of one kind. Put the version of what makes them in `kind`."""

    def __init__(self, collection: Collection, kind: str, keep: int) -> None:
        self._folder = cache_folder(collection) / kind
        self._keep = keep

    def keys(self) -> list[str]:
        """The newest first."""
        written = {}
        for path in self._folder.glob("[0-9a-f]*.npz"):
            with suppress(FileNotFoundError):
                written[path.stem] = path.stat().st_mtime_ns
        return sorted(written, key=written.__getitem__, reverse=True)

    def read(self, key: str) -> Arrays | None:
        try:
            return unpack_arrays(self._path(key).read_bytes())
        except (FileNotFoundError, BadZipFile, EOFError, ValueError):
            return None

    def get(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        if (arrays := self.read(key)) is None:
            arrays = compute()
            with replacing(self._path(key)) as scratch:
                scratch.write_bytes(pack_arrays(arrays))
            for old in self.keys()[self._keep :]:
                self._path(old).unlink(missing_ok=True)
        return arrays

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.npz"
