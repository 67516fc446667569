"""Dates for machines: levels 0 to 2 of EDTF, and ISO 8601's times, weeks and durations."""

import math
import re

from chartadate.dates.mentions import POSSIBLE_YEARS, Mention, UnreadableError, short_end
from chartadate.dates.vocabulary import Kind

_DATE = re.compile(
    r"""(?P<doubt>[?~%])?
    (?P<year>[\dX]{4}|-0\d{3}|Y-?\d{1,12}(?:E\d)?)(?:S(?P<significant>[1-9]))?[?~%]?
    (?:-[?~%]?
        (?:(?P<month>0[1-9X]|1[0-2X]|X[\dX])[?~%]?
            (?:-[?~%]?(?P<day>0[1-9X]|[12X][\dX]|3[01X])[?~%]?)?
        |(?P<season>2[1-9]|3\d|4[01])[?~%]?
        |W[0-5]\d(?:-[1-7])?)
    )?""",
    re.VERBOSE,
)
_TIME = re.compile(r"(?<=\d)T[0-2]\d(?::?[0-6]\d){0,2}(?:[.,]\d+)?(?:Z|[+-][01]\d(?::?\d\d)?)?")
_BASIC_DAY = re.compile(r"\b(\d{4})(\d\d)(\d\d)\b")
_END_IN_SAME_YEAR = re.compile(r"(?<=^\d{4}-\d\d-\d\d)/(?:(?:0\d|1[0-2])-)?(?:[0-2]\d|3[01])$")
_DURATION = re.compile(r"P(?=\d)(?:(\d{1,4})Y)?(?:(\d{1,4})M)?(?:(\d{1,4})W)?(?:(\d{1,5})D)?")
_UNITS_A_YEAR = (1, 12, 365.25 / 7, 365.25)
_NO_END = ("", "..", "UNKNOWN", "OPEN")  # the words are those of the draft of 2012
# "1394-21" is as likely to end in 1421 as to be a spring.
_LONGEST_LEAP = 30


def edtf_mentions(text: str) -> list[Mention] | None:
    """None unless `text` is such a date, and no historian would mean other years by it."""
    if " " in text:
        return None
    text = _BASIC_DAY.sub(r"\1-\2-\3", _TIME.sub("", text.upper()))
    text = _END_IN_SAME_YEAR.sub("", text)
    if text[:1] + text[-1:] in ("[]", "{}"):
        members = re.split(r",|\.\.", text[1:-1])
        in_order = "," not in text
    else:
        members, in_order = text.split("/", 1), True
    written = [
        member
        for at, member in enumerate(members)
        if 0 < at < len(members) - 1 or not (member in _NO_END or _DURATION.fullmatch(member))
    ]
    dates = [date for member in written if (date := _DATE.fullmatch(member))]
    if not dates or len(dates) < len(written) or _may_be_ranges(dates, alone=len(members) == 1):
        return None
    known = [date for date in dates if date["year"] != "XXXX"]
    mentions = [_mention(date) for date in known]
    if not mentions:
        return []
    if in_order and mentions[0].low > mentions[-1].high:
        raise UnreadableError("it ends before it starts")
    if duration := _DURATION.fullmatch(members[0]):
        mentions[0].low += math.floor(_time_of_year(known[0])[0] - _years(duration))
    elif members[0] != known[0][0]:
        mentions[0].said.add(Kind.BEFORE)
    if duration := _DURATION.fullmatch(members[-1]):
        mentions[-1].high += math.ceil(_time_of_year(known[-1])[1] + _years(duration)) - 1
    elif members[-1] != known[-1][0]:
        mentions[-1].said.add(Kind.AFTER)
    return mentions


def _may_be_ranges(dates: list[re.Match[str]], *, alone: bool) -> bool:
    """Whether "1318-21" and "1301-02" have nothing beside them to make them a season or month."""
    doubtful = [
        date
        for date in dates
        if date["year"].isdecimal()
        and (digits := date["season"] or (alone and not date["day"] and date["month"]))
        and digits.isdecimal()
        and short_end(int(date["year"]), digits, _LONGEST_LEAP)
    ]
    return bool(doubtful) and not any("-" in date[0] for date in dates if date not in doubtful)


def _mention(date: re.Match[str]) -> Mention:
    digits, _, exponent = date["year"].removeprefix("Y").partition("E")
    digits += "0" * int(exponent or 0)
    digits = digits[: int(date["significant"] or len(digits))].ljust(len(digits), "X")
    low, high = (int(digits.replace("X", digit)) for digit in "09")
    if low not in POSSIBLE_YEARS or high not in POSSIBLE_YEARS:
        raise UnreadableError(f"'{date['year']}' is not a possible year")
    # A sign speaks of all that is to its left, but only of the next part to its right.
    signs = (date["doubt"] or "") + "".join(re.findall(r"(?<=[\dX])[?~%]", date[0]))
    return Mention(low, high, {Kind.DOUBT if sign == "?" else Kind.ABOUT for sign in signs})


def _years(duration: re.Match[str]) -> float:
    return sum(
        int(n or 0) / units for n, units in zip(duration.groups(), _UNITS_A_YEAR, strict=True)
    )


def _time_of_year(date: re.Match[str]) -> tuple[float, float]:
    """The earliest and the latest that the date can be, as shares of its year."""
    if not (date["month"] or "").isdecimal():
        return 0, 1
    start = (int(date["month"]) - 1) / 12
    if not (date["day"] or "").isdecimal():
        return start, start + 1 / 12
    day = start + (int(date["day"]) - 1) / 372
    return day, day
