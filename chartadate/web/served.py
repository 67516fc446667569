"""The collection that this process serves, and the cookie that signs people in to it."""

import hashlib
from functools import cache
from pathlib import Path

from chartadate.location import default_folder
from chartadate.store.collection import Collection


@cache
def _open(folder: Path) -> Collection:
    return Collection(folder)


def served_collection() -> Collection:
    return _open(default_folder())


def cookie_name(collection: Collection) -> str:
    # Browsers share cookies between ports, so two portals on one machine need two names.
    return f"chartadate_{hashlib.sha256(bytes(collection.folder)).hexdigest()[:8]}"
