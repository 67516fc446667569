"""A date that a document gives twice: in words, and in attributes for machines."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import DateError, parse_date
from chartadate.formats.records import DATE_AS_WRITTEN

# The years by which each calendar is ahead of ours.
_CALENDARS = {r"julian|gregor|christ|incarn|domini": 0, r"hispan|spanish|spanisch|españ": 38}
_CLAUSE_END = re.compile(r"\s*(?:[,;:(]|(?<=[.\])])|\s[-–—]\s|$)")
_LONGEST_DATE = 80


@dataclass(frozen=True)
class MarkedDate:
    """Without `years`, the wording is undated, or is unreadable and will be reported."""

    wording: str = ""
    years: YearRange | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    note: str = ""

    def __bool__(self) -> bool:
        return bool(self.wording or self.note)


def attribute_year(value: str) -> int | None:
    """The year of 1246, 1246-05-17 or CEI's 12460517 and 8140128. 9999, 0 and 1 mean none."""
    match = re.fullmatch(r"(\d{3,4})(?:\d{4}|-.*)?", value.strip())
    return int(match[1]) if match and 1 < int(match[1]) < 9999 else None


def leading_date(wording: str) -> MarkedDate:
    """The longest run of its first clauses that is a date."""
    ends = {
        found.start() for found in _CLAUSE_END.finditer(wording) if found.start() <= _LONGEST_DATE
    }
    for end in sorted(ends, reverse=True):
        with suppress(DateError):
            if years := parse_date(wording[:end]):
                return MarkedDate(wording[:end], years)
    return MarkedDate()


def marked_date(wording: str, marks: Mapping[str, str]) -> MarkedDate:
    """From the wording and the attributes of TEI or CEI.

    A marked range counts. A single marked day is often a sort key, so vaguer wording counts.
    """
    as_written = {DATE_AS_WRITTEN: wording} if wording else {}
    low, high = _ends(marks, "", "-iso")
    calendar = marks.get("calendar", "")
    if low is None and high is None and any(custom := _ends(marks, "-custom")):
        calendar = marks.get("datingMethod") or calendar or "unnamed"
        if (ahead := _years_ahead(calendar)) is not None:
            low, high = (year and year - ahead for year in custom)
    if low is not None and high is not None and low > high:
        return MarkedDate(f"{low}-{high}")
    marked = YearRange.of(low, high)
    if calendar and _years_ahead(calendar) != 0:
        if marked:
            return MarkedDate(str(marked), marked, as_written)
        note = f"Its date is in another calendar ({calendar[:40]}), so it comes in undated."
        return MarkedDate(metadata=as_written, note=note)
    try:
        worded, readable = parse_date(wording), True
    except DateError:
        worded, readable = leading_date(wording).years if marked else None, False
    if marked is None:
        return MarkedDate(wording, worded)
    years = worded if worded and _is_vaguer(worded, wording, marked) else marked
    # The wording must read as the same years wherever it goes, or it gives way.
    if readable and worded != years:
        note = f"Its date is worded '{wording[:60]}', but marked as {years}, which is taken."
        contradicts = is_plainly_later(worded, years) or is_plainly_later(years, worded)
        return MarkedDate(str(years), years, as_written, note if contradicts else "")
    return MarkedDate(wording, years)


def is_plainly_later(one: YearRange | None, other: YearRange | None) -> bool:
    """By more than the year that a new year's day at Easter or Christmas can make."""
    return bool(one and other and one.low and other.high and one.low > other.high + 1)


def _ends(marks: Mapping[str, str], *suffixes: str) -> tuple[int | None, int | None]:
    def marked(*names: str) -> str:
        return next(filter(None, (marks.get(n + s) for n in names for s in suffixes)), "")

    # ISO 8601 gives an interval by its ends, or by its start and its length.
    start, slash, end = marked("when", "value").partition("/")
    first, last = marked("notBefore", "from").split("/")[0], marked("notAfter", "to").split("/")[-1]
    low, high = attribute_year(first), attribute_year(last)
    if low is None and high is None:
        low, high = attribute_year(start), attribute_year(end)
        if low and (length := re.match(r"P(?:(\d{1,3})Y)?", end)):
            high = low + int(length[1] or 0)
        elif not slash or re.fullmatch(r"\d\d(?:-\d\d)?", end):
            high = low
    return low, high


def _years_ahead(calendar: str) -> int | None:
    found = (ahead for names, ahead in _CALENDARS.items() if re.search(names, calendar.lower()))
    return next(found, None)


def _is_vaguer(worded: YearRange, wording: str, marked: YearRange) -> bool:
    if marked.low is None or marked.low != marked.high or worded.low == worded.high:
        return False
    # One year that may be either of two is in the old style, which the attribute has resolved.
    if worded.closed and worded.ends[1] - worded.ends[0] == 1:
        return bool(re.search(r"\d{3}(?:\D.*\d{3}| ?[-–/] ?\d)", wording[:200]))
    return any(marked.low + step in worded for step in (-1, 0, 1))
