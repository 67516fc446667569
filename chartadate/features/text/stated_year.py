"""The year that a text gives for itself."""

import re
from typing import NamedTuple


class StatedYear(NamedTuple):
    """A year, and where its wording stands in the text as typed."""

    year: int
    start: int
    end: int


def stated_year(text: str) -> StatedYear | None:
    found = list(re.finditer(r"\b1[0-5]\d\d\b", text))
    return StatedYear(int(found[-1][0]), *found[-1].span()) if found else None
