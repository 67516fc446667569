"""Plain words for a disk that is full or cannot be written to."""

import errno
import re

DISK_FULL = "The disk is full. What was saved before is safe: free some space and try again."
_FULL_NUMBERS = errno.ENOSPC, errno.EDQUOT
# SQLite needs a little room even to open a collection.
_FULL_NAMES = "SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"
# NumPy and lxml give no number.
_FULL_WORDS = re.compile(r"\d+ requested and \d+ written|IO_ENOSPC")


def is_disk_full(error: BaseException | None) -> bool:
    """Libraries wrap the system's error in their own, so its causes count too."""
    return error is not None and bool(
        getattr(error, "errno", None) in _FULL_NUMBERS
        or getattr(error, "sqlite_errorname", None) in _FULL_NAMES
        or _FULL_WORDS.fullmatch(str(error))
        or is_disk_full(error.__cause__ or error.__context__)
    )


def plain_words(error: Exception) -> str:
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
