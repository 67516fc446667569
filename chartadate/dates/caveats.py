"""Why an estimate says less than usual."""

from enum import IntFlag


class Caveat(IntFlag):
    """The numbers are stored."""

    SHORT_TEXT = 1
    ODD_SPELLING = 2
    UNLIKE_TEXT = 4
    POOR_IMAGE = 8
    UNLIKE_SCRIPT = 16
    UNKNOWN_GROUND = 32
    TOO_UNCERTAIN = 64
