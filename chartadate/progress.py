"""How long work reports its progress."""

from collections.abc import Callable

# Takes the share done (0 to 1) and the current step in plain words. It may raise to cancel.
Progress = Callable[[float, str], None]


def silent(share: float, step: str) -> None:
    """Report to nobody."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Map one stage's 0 to 1 onto `start` to `end` of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)
