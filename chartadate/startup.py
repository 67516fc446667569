"""What a command does first, so as to start quickly."""

import importlib
import sys


def load_sqlite_utils() -> None:
    """Import sqlite-utils without pandas.

    It imports pandas, where installed, only to learn a column type that we never store. That
    would be about half of a short command's time and memory.
    """
    if "pandas" in sys.modules:
        return
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        importlib.import_module("sqlite_utils")
    finally:
        del sys.modules["pandas"]
