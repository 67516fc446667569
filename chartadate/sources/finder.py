"""Finding the files that a catalogue names, without leaving the folder where that is forbidden."""

import os
import unicodedata
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from chartadate.formats import limits
from chartadate.formats.records import ImageFile


def is_hidden(name: str) -> bool:
    """Whether this is a system's own file or folder, or the lock of an open spreadsheet."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def name_key(name: str) -> str:
    """A file's name as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", name).casefold()


class Finder:
    """Finds images and remembers them. With `fence`, only inside that folder."""

    def __init__(self, fence: Path | None = None) -> None:
        self.fence = fence.resolve() if fence else None
        self.claimed: set[Path] | None = None  # filled where a whole folder is being read
        self._found_for: dict[Path, str] = {}  # files found elsewhere than their names say
        self._listing = lru_cache(maxsize=64)(_listing)

    def image(self, folder: Path, name: str) -> ImageFile:
        """The image `name`, relative to `folder`, or else as much of its path's end as is there."""
        name = name.replace("\\", "/")
        if path := self.find(folder, name) or self.find(folder, unquote(name)):
            return ImageFile(name, path)
        parts = name.split("/")[-limits.FOLDER_DEPTH :]
        for start in range(1, len(parts)):
            if parts[start] and (path := self.find(folder, "/".join(parts[start:]))):
                earlier = self._found_for.setdefault(path, name)
                if name_key(earlier) != name_key(name):
                    fault = f"was not found. The file '{path.name}' was taken for '{earlier}'"
                    return ImageFile(name, None, fault)
                return ImageFile(name, path)
        return ImageFile(name, None, "was not found" + (" among these files" if self.fence else ""))

    def find(self, folder: Path, name: str) -> Path | None:
        path = Path(os.path.normpath(folder / name))
        try:
            # Judged by its spelling first, so that nothing outside is so much as looked at.
            if not self._inside(path) or not (found := self._spelled_on_disk(path, folder)):
                return None
            if not found.is_file() or (self.fence and not self._inside(found.resolve())):
                return None
        except (OSError, ValueError):  # a name that no file can have
            return None
        if self.claimed is not None:
            self.claimed.add(found)
        return found

    def _inside(self, path: Path) -> bool:
        return self.fence is None or path.is_relative_to(self.fence)

    def _spelled_on_disk(self, path: Path, folder: Path) -> Path | None:
        """As a listing has it. A disk that ignores case would open one file under many paths."""
        if folder.parts[: len(path.parts)] == path.parts or not path.name:
            return path
        if len(path.parts) > 100 or not (parent := self._spelled_on_disk(path.parent, folder)):
            return None
        names = self._listing(parent)
        name = names.get(path.name) or names.get(name_key(path.name))
        return parent / (name or path.name)  # which may still be there, if it is only unlisted


def _listing(folder: Path) -> dict[str, str]:
    """Each name, under itself and under its key. A folder on the way may forbid listing."""
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except OSError:
        return {}
    return {name_key(name): name for name in names} | {name: name for name in names}
