"""Uploaded files, kept from the preview until their import has finished."""

import re
import shutil
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.formats import limits
from chartadate.store.collection import Collection
from chartadate.store.files import cache_folder
from chartadate.workflows.permissions import admit

KEPT_SECONDS = 2 * 24 * 3600


def scratch_folder(collection: Collection) -> Path:
    """Where uploads and unpacked ZIPs lie. What was abandoned there is cleared away."""
    folder = cache_folder(collection) / "imports"
    for entry in folder.glob("*"):
        with suppress(OSError):
            if entry.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(entry)
    return folder


def save_upload(
    collection: Collection, actor: Actor, files: Iterable[tuple[str, IO[bytes]]]
) -> str:
    """Keep files under their relative paths, and return the token that finds them again."""
    admit(collection, actor, Role.ARCHIVIST)
    token = uuid.uuid4().hex
    folder = scratch_folder(collection) / token
    folder.mkdir(parents=True)
    for given, content in files:
        parts = [part.replace(":", "_") for part in re.split(r"[/\\]", given) if part.strip(". ")]
        name = "/".join(parts[-limits.FOLDER_DEPTH :])
        content.seek(0)
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                shutil.copyfileobj(content, file)
        except (OSError, ValueError) as error:
            discard_upload(collection, token)
            if isinstance(error, FileExistsError):
                cause = "another file has the same name. Put their folders in a ZIP instead"
            else:
                cause = getattr(error, "strerror", "its name is not allowed")
            raise ChartadateError(f"'{name[:100]}' could not be saved: {cause}.") from error
    return token


def upload_folder(collection: Collection, token: str) -> Path:
    folder = cache_folder(collection) / "imports" / token
    if not re.fullmatch(r"[0-9a-f]{32}", token) or not folder.is_dir():
        raise ChartadateError("The uploaded files are no longer here. Please upload them again.")
    return folder


def discard_upload(collection: Collection, token: str) -> None:
    with suppress(ChartadateError):
        shutil.rmtree(upload_folder(collection, token), ignore_errors=True)
