"""Dates as historians write them."""

import re
from collections.abc import Callable, Iterable

from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError


class DateError(ChartadateError):
    """A date that cannot be read, or that can be read in two ways."""


def parse_date(text: str) -> YearRange | None:
    """The years that `text` allows, or None if it says that there is no date."""
    text = text.strip().lower()
    if text in ("", "undated", "s.d.", "0", "00000000", "99999999"):
        return None
    if found := re.fullmatch(r"(\d{3,4})(?:-\d\d-\d\d|\d{4}|\.0)?", text):
        return YearRange(int(found[1]), int(found[1]))
    if (found := re.fullmatch(r"(\d{4})[-–x](\d{4})", text)) and found[1] <= found[2]:
        return YearRange(int(found[1]), int(found[2]))
    if found := re.fullmatch(r"not (before|after) (\d{3,4})", text):
        year = int(found[2])
        return YearRange(year, None) if found[1] == "before" else YearRange(None, year)
    raise DateError(f"'{text}' cannot be read as a date.")


def column_parser(samples: Iterable[str]) -> Callable[[str], YearRange | None]:
    """A parser for the cells of one column."""
    return parse_date
