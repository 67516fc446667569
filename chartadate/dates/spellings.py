"""Dates as historians write them. docs/dates.md lists the spellings."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Literal

from chartadate.dates.periods import read_periods
from chartadate.dates.ranges import YearRange
from chartadate.dates.tokens import DateToken, kinds_of, tokenise
from chartadate.dates.vocabulary import Kind
from chartadate.errors import ChartadateError

ABOUT_A_YEAR = 10
ABOUT_A_RANGE = 5
LONGEST_DATE = 300
_WIDEST_RANGE = 1000
_YEARS = range(300, 2101)
# "1395-05" may end in the next century, but "1375-05" does not.
_LONGEST_LEAP = 20

_PLAIN_DAY = re.compile(r"(1\d{3})(?:(-?)(?:0\d|1[0-2])\2(?:[0-2]\d|3[01]))?")
_YEAR_AND_MONTH = re.compile(r"(\d{4})([-/.])(0[1-9]|1[0-2]|00|[xX]{2})([?~%]?)")
# 15 October 1305, or the years 1305-1315.
_YEAR_AND_OCTOBER = re.compile(r"(\d{4})( X )([0-2]?\d|3[01])([?~%]?)")
_MONTH_TO_MONTH = re.compile(r"^(\d{4})-(?:0\d|1[0-2])/(\d{4})-(?:0\d|1[0-2])$")
_OTHER_ERA = re.compile(r"\b(?:b\.? ?c|a\.? ?h|[vf]\.? ?(?:chr|kr)|era|hijra)\b|\bbce\b", re.I)
_REMARK = re.compile(
    r"""(?P<date>[YP](?:\.?[dM])*[)?]*)
    (?:\.[.)]*|(?=\(d?x[xd.]*\)\.?$)\(d?) (?:-[^YPx]*)? (?P<word>x) [^YP]*$""",
    re.VERBOSE,
)
_OPPOSITE = {Kind.BEFORE: Kind.AFTER, Kind.AFTER: Kind.BEFORE}

_Habit = Literal["months", "ranges"] | None


class DateError(ChartadateError):
    """A date that cannot be read, or that can be read in two ways."""


class _UnreadableError(Exception):
    """Its message is the reason."""


def parse_date(text: str) -> YearRange | None:
    """The years that `text` allows, or None if it says that there is no date."""
    return _parse(text, None)


def column_parser(samples: Iterable[str]) -> Callable[[str], YearRange | None]:
    """A parser that reads "1301-02" as the column's other cells suggest, if they agree."""
    habits = {habit for sample in samples if (habit := _habit_shown(sample.strip()))}
    return partial(_parse, habit=habits.pop() if len(habits) == 1 else None)


def _habit_shown(text: str) -> _Habit:
    if re.match(r"\d{4}(?:-\d\d-\d\d| (?!X )[IVX]+ \d\d?)\b", text):
        return "months"
    if found := _year_and_month(text):
        return None if _rival_range(found) else "months"
    return "ranges" if re.search(r"\d{4}[-/](?:1[3-9]|[2-9]\d?)[\]).?]*$", text) else None


def _year_and_month(text: str) -> re.Match[str] | None:
    return _YEAR_AND_MONTH.fullmatch(text) or _YEAR_AND_OCTOBER.fullmatch(text)


def _rival_range(found: re.Match[str]) -> YearRange | None:
    """The range that a year and its month could also be."""
    year = int(found[1])
    end = _short_end(year, found[3]) if found[2] != "." and found[3].isdecimal() else None
    return YearRange(year, end) if end else None


def _short_end(year: int, digits: str) -> int | None:
    """The year that the "21" of "1318-21" stands for."""
    step = 10 ** len(digits)
    end = year - year % step + int(digits)
    if end > year:
        return end
    return end + step if end + step - year <= min(_LONGEST_LEAP, step // 2) else None


def _parse(text: str, habit: _Habit) -> YearRange | None:
    text = text.strip()
    if found := _PLAIN_DAY.fullmatch(text):
        return YearRange(int(found[1]), int(found[1]))
    if len(text) > LONGEST_DATE:
        raise DateError(f"'{text[:40]}…' is too long for a date (over {LONGEST_DATE} characters).")
    try:
        return _read(_without_month(text, habit))
    except _UnreadableError as reason:
        raise DateError(f"'{text}' cannot be read as a date: {reason}.") from None


def _without_month(text: str, habit: _Habit) -> str:
    found = _year_and_month(text)
    if not found:
        return _MONTH_TO_MONTH.sub(r"\1/\2", text)
    rival = _rival_range(found)
    if not rival or habit == "months":
        return found[1] + found[4]
    if habit == "ranges" or (found[2] == "/" and rival.high == int(found[1]) + 1):
        return f"{rival}{found[4]}"
    raise _UnreadableError(
        f"it may be a month of {found[1]} or the years {rival}. Write {found[1]} or {rival}"
    )


@dataclass
class _Mention:
    """A year or a period, and what the words around it say of it."""

    low: int
    high: int
    said: set[Kind] = field(default_factory=set)


@lru_cache(maxsize=4096)
def _read(text: str) -> YearRange | None:
    if _OTHER_ERA.search(text):
        raise _UnreadableError("only years AD are read")
    tokens = _negate(read_periods(_without_remarks(tokenise(text))))
    _lengthen_short_ends(tokens)
    _drop_unknown_ends(tokens)
    kinds = kinds_of(tokens)
    if re.fullmatch(r"[U().?-]*", kinds) and (Kind.UNDATED in kinds or not re.search(r"\w", text)):
        return None
    _check(tokens, kinds)
    return _span(_mentions(tokens, kinds))


def _without_remarks(tokens: list[DateToken]) -> list[DateToken]:
    """Drop a place before a full date, and a place or a remark after a date's full stop."""
    kinds = kinds_of(tokens)
    has_month = Kind.SEASON in kinds
    remark = _REMARK.search(kinds)
    if remark and (has_month or tokens[remark.start("word")].capital):
        tokens = tokens[: remark.end("date")]
    place = re.match(r"x+\.", kinds)
    if place and has_month and tokens[0].capital and tokens[place.end() - 1].text == ",":
        return tokens[place.end() :]
    return tokens


def _negate(tokens: list[DateToken]) -> list[DateToken]:
    """Read "not before" as "after": both allow the year that they name."""
    for found in re.finditer(r"![<>]", kinds_of(tokens)):
        negation, word = tokens[slice(*found.span())]
        negation.kind, word.kind = Kind.FILLER, _OPPOSITE[word.kind]
    return [token for token in tokens if token.kind != Kind.FILLER]


def _lengthen_short_ends(tokens: list[DateToken]) -> None:
    """Read the 21 of "1318-21" as a year. In "1358-24 August 1359" it is a day."""
    kinds = kinds_of(tokens)
    for found in re.finditer(r"Y[-|]d(?=(?P<month>\.?(?:[-|]d\.?)?M(?!\.?d))?)", kinds):
        year, mark, short = tokens[slice(*found.span())]
        end = _short_end(year.high, short.text) if short.text.isdecimal() else None
        if end and found["month"] and short.low <= 31:
            if Kind.YEAR in kinds[found.end() :]:
                continue
            if mark.text != "/":
                raise _UnreadableError(f"its {short.text} may be a day or the year {end}")
        if end:
            short.kind, short.low, short.high = Kind.YEAR, end, end


def _drop_unknown_ends(tokens: list[DateToken]) -> None:
    """In "1250-?", the question mark stands for the missing end, and doubts nothing."""
    for found in reversed(list(re.finditer(r"^\(?(\?)-|-(\?)\)?$", kinds_of(tokens)))):
        del tokens[found.start(1 if found[1] else 2)]


def _check(tokens: list[DateToken], kinds: str) -> None:
    for token in tokens:
        if token.kind in "x!hpC":
            raise _UnreadableError(f"'{token.text}' is not understood here")
        if token.kind in "YP" and not (token.low in _YEARS and token.high in _YEARS):
            raise _UnreadableError(f"'{token.text}' is not a possible year or day")
    if not re.search("[YP]", kinds):
        raise _UnreadableError("it names no year")
    bare = re.sub(r"[^YPdM]", "", kinds)
    if "d" in re.sub(r"d*M[dM]*", "", bare) or any(t.kind == "d" and t.low > 31 for t in tokens):
        raise _UnreadableError("one of its numbers is neither a year nor the day of a month")
    for found in re.finditer(r"[YP][^YP]*?-[^YP]*(?=[YP])", kinds):
        if tokens[found.start()].low > tokens[found.end()].high:
            raise _UnreadableError("it ends before it starts")


def _mentions(tokens: list[DateToken], kinds: str) -> list[_Mention]:
    mentions = {at: _Mention(t.low, t.high) for at, t in enumerate(tokens) if t.kind in "YP"}
    for found in re.finditer(r"[<>~?]", kinds):
        if (target := _qualified(kinds, found.start())) is not None:
            mentions[target].said.add(Kind(found[0]))
    for found in re.finditer(r"Y-Y", kinds):  # "c. 1370-80" is vague at both ends
        mentions[found.end() - 1].said |= mentions[found.start()].said & {Kind.ABOUT}
    if found_start := re.match(r"\(?-+M?([YP])", kinds):
        mentions[found_start.start(1)].said.add(Kind.BEFORE)
    if found_end := re.search(r"[YP]-+\)?$", kinds):
        mentions[found_end.start()].said.add(Kind.AFTER)
    return list(mentions.values())


def _qualified(kinds: str, at: int) -> int | None:
    """The year that the word at `at` speaks of. None if it speaks only of the day or month."""
    behind = re.search(r"([YP])[().|]*$", kinds[:at])
    ahead = re.compile(r"([^YP]*)[YP]").match(kinds, at + 1)
    if kinds[at] == Kind.DOUBT:
        if behind or not ahead:
            return behind.start() if behind else None
        return None if re.search("[dM]", kinds[: ahead.end()]) else ahead.end() - 1
    if not ahead:  # "1288 or before", but not "1387 (before August)"
        last = max(kinds.rfind("Y"), kinds.rfind("P"))
        return None if re.search("[dM]", kinds[at:]) else last
    between = ahead[1]
    if kinds[at] == Kind.ABOUT:
        if behind and between.startswith(Kind.TO):  # 1420~/1430
            return behind.start()
        return None if re.search("[dM]", between) else ahead.end() - 1
    # "[before 16 December] 1265" and "13 July (or after) 1529" stay within their year.
    aside = re.match(r"[^()]*[dM][^()]*\)", between) or kinds[at - 1 : at] == Kind.OR
    return None if aside and Kind.CLOSE in between else ahead.end() - 1


def _span(mentions: list[_Mention]) -> YearRange:
    low, high = min(m.low for m in mentions), max(m.high for m in mentions)
    of_low = set().union(*(m.said for m in mentions if m.low == low))
    of_high = set().union(*(m.said for m in mentions if m.high == high))
    if high - low > _WIDEST_RANGE:
        raise _UnreadableError(f"its years are more than {_WIDEST_RANGE} apart")
    open_low, open_high = Kind.BEFORE in of_low, Kind.AFTER in of_high
    if open_low and open_high:
        raise _UnreadableError("no year is both that early and that late")
    vague = {Kind.ABOUT} if open_low or open_high else {Kind.ABOUT, Kind.DOUBT}
    margin = ABOUT_A_YEAR if low == high else ABOUT_A_RANGE
    return YearRange(
        None if open_low else low - margin * bool(vague & of_low),
        None if open_high else high + margin * bool(vague & of_high),
    )
