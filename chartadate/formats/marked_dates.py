"""A date that a document gives twice: in words, and in attributes for machines."""

import re
from dataclasses import dataclass, field

from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import DateError, parse_date
from chartadate.formats.records import DATE_AS_WRITTEN


@dataclass(frozen=True)
class MarkedDate:
    """Without `years`, the wording is undated, or is unreadable and will be reported."""

    wording: str = ""
    years: YearRange | None = None
    metadata: dict[str, str] = field(default_factory=dict)


def attribute_year(value: str) -> int | None:
    """The year of 1246, 1246-05-17 or CEI's 12460517 and 8140128. 9999 and 0 mean none."""
    match = re.fullmatch(r"(\d{3,4})(?:\d{4}|-.*)?", value.strip())
    return int(match[1]) if match and 0 < int(match[1]) < 9999 else None


def marked_date(wording: str, point: str = "", first: str = "", last: str = "") -> MarkedDate:
    """A marked range counts. A single marked day is often a sort key, so vaguer wording counts."""
    low, high = attribute_year(first), attribute_year(last)
    if low is None and high is None:
        low = high = attribute_year(point)
    if low is not None and high is not None and low > high:
        return MarkedDate(f"{low}-{high}")
    marked = YearRange.of(low, high)
    if marked is None:
        return MarkedDate(wording)
    if not wording:
        return MarkedDate(str(marked), marked)
    try:
        worded = parse_date(wording)
    except DateError:
        other_years = {int(year) for year in re.findall(r"\b1\d{3}\b", wording)} - {low}
        return MarkedDate(wording, None if low == high and other_years else marked)
    if worded == marked or (low == high and (worded is None or worded.low != worded.high)):
        return MarkedDate(wording, worded)
    # The wording must read as the same years wherever it goes, so it gives way.
    return MarkedDate(str(marked), marked, {DATE_AS_WRITTEN: wording})
