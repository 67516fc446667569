"""Dates as historians write them. docs/dates.md lists the spellings."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Literal

from chartadate.dates.double_meanings import settle_double_meanings
from chartadate.dates.edtf import edtf_mentions
from chartadate.dates.mentions import (
    ABOUT_A_YEAR,
    POSSIBLE_YEARS,
    Mention,
    UnreadableError,
    short_end,
    span,
)
from chartadate.dates.periods import read_periods
from chartadate.dates.ranges import YearRange
from chartadate.dates.remarks import without_remarks
from chartadate.dates.tokens import DateToken, kinds_of, tokenise
from chartadate.dates.vocabulary import COPY, SEASON, Kind
from chartadate.errors import ChartadateError

LONGEST_DATE = 300

_PLAIN_DAY = re.compile(r"(1\d{3})(?:(-?)(?:0\d|1[0-2])\2(?:[0-2]\d|3[01]))?")
_DAY = r"(?:[12]?\d|3[01])"
_WORDED_DAY = re.compile(
    rf"{_DAY}\.? (?P<month>\w+)\.? (?P<year>1\d\d\d)\.?"
    rf"|(?P<first>1\d\d\d)[.,]? (?:{_DAY}\.? (?P<last>\w+)|(?P<second>\w+)\.? {_DAY})\.?"
)
_YEAR_AND_MONTH = re.compile(r"(\d{4})([-/.]| / )(0[1-9]|1[0-2]|00|[xX]{2})([?~%]?)")
# 15 October 1305, or the years 1305-1315.
_YEAR_AND_OCTOBER = re.compile(r"(\d{4})( X )([0-2]?\d|3[01])([?~%]?)")
_OTHER_ERA = re.compile(
    r"""\b(?:b\.?\ ?c(?:\.?e)?|a\.?\ ?h|[vf]\.?\ ?(?:chr|kr)|av\w*\.?\ j\.?-?c|(?:a?e|ä|æ)ra|ère
    |hi[jd]\w*ra|h[eé]gir\w+|mundi|a\.\ ?m|a\.?u\.?c)\b|\d\ ?a\.?\ ?c\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_STYLE = re.compile(r"st[iy]l(?:[eo]|us)?|\w+stil|pisan\w*|f[il]orentin\w*")
_OPPOSITE = {Kind.BEFORE: Kind.AFTER, Kind.AFTER: Kind.BEFORE}

_Habit = Literal["months", "ranges"] | None


class DateError(ChartadateError):
    """A date that cannot be read, or that can be read in two ways."""


def parse_date(text: str) -> YearRange | None:
    """The years that `text` allows, or None if it says that there is no date."""
    return _parse(text, None)


def column_parser(samples: Iterable[str]) -> Callable[[str], YearRange | None]:
    """A parser that reads "1301-02" as the column's other cells suggest, if they agree."""
    habits = {habit for sample in samples if (habit := _habit_shown(sample.strip()))}
    return partial(_parse, habit=habits.pop() if len(habits) == 1 else None)


def _habit_shown(text: str) -> _Habit:
    if re.match(r"\d{4}(?:-\d\d-\d\d| / \d\d / \d\d| (?!X )[IVX]+ \d\d?)\b", text):
        return "months"
    if found := _year_and_month(text):
        return None if _rival_range(found) else "months"
    return "ranges" if re.search(r"\d{4}[-/](?:1[3-9]|[2-9]\d?)[\]).?]*$", text) else None


def _year_and_month(text: str) -> re.Match[str] | None:
    return _YEAR_AND_MONTH.fullmatch(text) or _YEAR_AND_OCTOBER.fullmatch(text)


def _rival_range(found: re.Match[str]) -> YearRange | None:
    """The range that a year and its month could also be."""
    year = int(found[1])
    end = short_end(year, found[3]) if found[2] != "." and found[3].isdecimal() else None
    return YearRange(year, end) if end else None


def _parse(text: str, habit: _Habit) -> YearRange | None:
    text = text.strip()
    if found := _PLAIN_DAY.fullmatch(text):
        return YearRange(int(found[1]), int(found[1]))
    found = _WORDED_DAY.fullmatch(text)  # most dates are no more than this
    if found and SEASON.fullmatch((found["month"] or found["last"] or found["second"]).lower()):
        year = int(found["year"] or found["first"])
        return YearRange(year, year)
    if len(text) > LONGEST_DATE:
        raise DateError(f"'{text[:40]}…' is too long for a date (over {LONGEST_DATE} characters).")
    try:
        return _read(_without_month(text, habit))
    except UnreadableError as reason:
        raise DateError(f"'{text}' cannot be read as a date: {reason}.") from None


def _without_month(text: str, habit: _Habit) -> str:
    found = _year_and_month(text)
    if not found:
        return text
    rival = _rival_range(found)
    next_year = rival and rival.high == int(found[1]) + 1
    if not rival or habit == "months" or (found[2] == " / " and not next_year):
        return found[1] + found[4]
    if habit == "ranges" or (found[2] == "/" and next_year):
        return f"{rival}{found[4]}"
    raise UnreadableError(
        f"it may be a month of {found[1]} or the years {rival}. Write {found[1]} or {rival}"
    )


@lru_cache(maxsize=4096)
def _read(text: str) -> YearRange | None:
    if (mentions := edtf_mentions(text)) is not None:
        return span(mentions) if mentions else None
    if _OTHER_ERA.search(text):
        raise UnreadableError("only years AD are read")
    tokens = tokenise(text)
    if any(token.kind == Kind.UNKNOWN and _STYLE.fullmatch(token.text) for token in tokens):
        raise UnreadableError("its year is counted in another style. Write the modern year")
    old_style = _take_old_style(tokens)
    settle_double_meanings(tokens)
    tokens = _negate(read_periods(without_remarks(tokens)))
    _lengthen_short_ends(tokens)
    kinds = kinds_of(tokens)
    if re.fullmatch(r"[U().?-]*", kinds) and (Kind.UNDATED in kinds or not re.search(r"\w", text)):
        return None
    _check(tokens, kinds)
    _check_joined(tokens, kinds)
    _drop_blanks(tokens)
    _drop_unknown_ends(tokens)
    mentions = _mentions(tokens, kinds_of(tokens))
    years = {mention.high for mention in mentions}
    if old_style and years != {min(years), min(years) + 1}:  # unless both styles are given
        max(mentions, key=lambda mention: mention.high).high += 1
    return span(mentions)


def _take_old_style(tokens: list[DateToken]) -> bool:
    """Whether the year began in spring, so that its last months are in our next one."""
    marks = [token for token in tokens if token.kind == Kind.OLD_STYLE]
    for mark in marks:
        mark.kind = Kind.FILLER
    return bool(marks)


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
        end = short_end(year.high, short.text) if short.text.isdecimal() else None
        is_month = mark.text == "/" and mark.spaced and re.fullmatch(r"0\d|1[0-2]", short.text)
        if is_month and end != year.high + 1:  # 1206 / 11
            mark.kind = short.kind = Kind.SEASON
            continue
        if end and found["month"] and short.low <= 31:
            if Kind.YEAR in kinds[found.end() :]:
                continue
            if mark.text != "/":
                raise UnreadableError(f"its {short.text} may be a day or the year {end}")
        if end:
            short.kind, short.low, short.high = Kind.YEAR, end, end


def _drop_unknown_ends(tokens: list[DateToken]) -> None:
    """In "1250-?", the question mark stands for the missing end, and doubts nothing."""
    for found in reversed(list(re.finditer(r"^\(?(\?)-|-(\?)\)?$", kinds_of(tokens)))):
        del tokens[found.start(1 if found[1] else 2)]


def _drop_blanks(tokens: list[DateToken]) -> None:
    """In "1142 – –" the dashes stand for the month and day. In "1142-" the end is open."""
    kinds = kinds_of(tokens)
    for found in reversed(list(re.finditer(r"^\(?(-[-.]*)|(-[-.]*)\)?$", kinds))):
        run = slice(*found.span(1 if found[1] else 2))
        dashes = [token for token in tokens[run] if token.text == "-"]
        spaced = any(token.spaced for token in dashes)
        if len(dashes) > 1 and (spaced or Kind.STOP in kinds[run] or len(dashes) > 2):
            del tokens[run]
        elif (spaced or len(dashes) > 1) and not re.search(r"Y[^d]*M[)?]*$", kinds[: run.start]):
            raise UnreadableError("its dash may be an open end or a missing day")


def _check(tokens: list[DateToken], kinds: str) -> None:
    for token in tokens:
        if token.kind == Kind.UNKNOWN and COPY.match(token.text):
            raise UnreadableError("it speaks of a copy. Give only the charter's own date")
        if token.kind in "x!hpC":
            raise UnreadableError(f"'{token.text}' is not understood here")
        if token.kind in "YP" and not (
            token.low in POSSIBLE_YEARS and token.high in POSSIBLE_YEARS
        ):
            raise UnreadableError(f"'{token.text}' is not a possible year or day")
    if not re.search("[YP]", kinds):
        raise UnreadableError("it names no year")
    # Where a month is named, the 9 of "(before 9th)" is one of its days.
    bare = re.sub(r"[^YPdM]", "", re.sub(r"(?<=[<>])d", "M", kinds) if "M" in kinds else kinds)
    if "d" in re.sub(r"d*M[dM]*", "", bare) or any(t.kind == "d" and t.low > 31 for t in tokens):
        raise UnreadableError("one of its numbers is neither a year nor the day of a month")
    for found in re.finditer(r"[YP][^YP]*?-[^YP]*(?=[YP])", kinds):
        if tokens[found.start()].low > tokens[found.end()].high:
            raise UnreadableError("it ends before it starts")


def _check_joined(tokens: list[DateToken], kinds: str) -> None:
    """In "1244 (1290)" and "1244, 15th century" the second may be the date of a copy."""
    for found in re.finditer(r"[YP][^-|<>YP]*(?=[YP])", kinds):
        first, second = tokens[found.start()], tokens[found.end()]
        listed = any(token.text in (",", "...") for token in tokens[slice(*found.span())])
        # "1486 [1491?]" and "1361-62. 1375-76" offer a choice.
        around = kinds[: found.start()][-1:] + kinds[found.end() + 1 :][:1]
        listed = listed or around == "--" or kinds.startswith(Kind.DOUBT, found.end() + 1)
        gap = max(first.low, second.low) - min(first.high, second.high)
        if gap > 1 and not (listed and first.kind == second.kind):
            raise UnreadableError("it has two dates, and does not say which is the charter's")


def _mentions(tokens: list[DateToken], kinds: str) -> list[Mention]:
    mentions = {at: Mention(t.low, t.high) for at, t in enumerate(tokens) if t.kind in "YP"}
    for found in re.finditer(r"[<>~?]", kinds):
        if (target := _qualified(kinds, found.start())) is not None:
            mention, word = mentions[target], tokens[found.start() - 1]
            if found[0] in "<>" and word.kind == Kind.OR and " " in word.text:  # or shortly before
                mention.low -= ABOUT_A_YEAR * (found[0] == Kind.BEFORE)
                mention.high += ABOUT_A_YEAR * (found[0] == Kind.AFTER)
            else:
                mention.said.add(Kind(found[0]))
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
        with_month = re.search(r"\([^)]*M[^)]*$", kinds[last:at])  # 1085 (May or before)
        return None if with_month or re.search("[dM]", kinds[at:]) else last
    between = ahead[1]
    if behind and re.match(r"[^-|]*M[^-|]*[-|]", between):  # 1066 after June - 1067
        return None
    if kinds[at] == Kind.ABOUT:
        if behind and between.startswith(Kind.TO):  # 1420~/1430
            return behind.start()
        return None if re.search("[dM]", between) else ahead.end() - 1
    # "[before 16 December] 1265" and "13 July (or after) 1529" stay within their year.
    aside = re.match(r"[^()]*[dM][^()]*\)", between) or kinds[at - 1 : at] == Kind.OR
    return None if aside and Kind.CLOSE in between else ahead.end() - 1
