"""Why an estimate says less than usual."""

from enum import IntFlag


class Caveat(IntFlag):
    """The numbers are stored, and the names are exported."""

    SHORT_TEXT = 1
    UNKNOWN_SPELLINGS = 2
    UNLIKE_TEXT = 4
    POOR_IMAGE = 8
    UNLIKE_SCRIPT = 16
    LOST_IMAGE = 32
    EDGE_OF_DATED_YEARS = 64
    TOO_UNCERTAIN = 128

    @property
    def names(self) -> list[str]:
        return [str(each.name).lower().replace("_", " ") for each in self]
