"""Folders for work in progress, which do not pile up even if their process is killed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = ".chartadate-scratch-"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder within `parent`, from which those of dead processes are cleared first."""
    from filelock import FileLock  # slow to load, and most commands need none

    for lock in parent.glob(f"{PREFIX}*/lock"):
        # The system frees a lock when its process dies. `used` is made only once it is held.
        with suppress(OSError):
            if lock.with_name("used").exists() and not lock.parent.is_symlink():
                with FileLock(lock, timeout=0):
                    shutil.rmtree(lock.with_name("used"))
                shutil.rmtree(lock.parent)
    parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix=PREFIX, dir=parent) as name,
        FileLock(Path(name, "lock")),
    ):
        Path(name, "used").mkdir()
        yield Path(name, "used")
