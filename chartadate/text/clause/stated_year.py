"""The year that a text gives for itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chartadate.text.clause import masking
from chartadate.text.clause.masking import Token
from chartadate.text.clause.numerals import CENTURY, NUMBER, SMALL_WORD, THOUSAND
from chartadate.text.plain import located_tokens

_CREDIBLE_YEARS = range(700, 1700)
_SPANISH_ERA_AHEAD = 38
_CUE_WORDS = 5
_CLOSING_WORDS = 25
_LONGEST_YEAR = 20
_IN = ("a", "aa")
_AND = ("et", "e", "y", "und", "vnd", "unde", "vnde", "ende", "and")
_SCANDINAVIAN_AND = {"ok", "oc", "og", "och"}
_ROMAN_DAY = re.compile(r"[kc]al(?:endas)?|kl|id(?:us)?|ydus|non(?:as)?")


class StatedYear(NamedTuple):
    """A year, and where its wording stands in the text as typed."""

    year: int
    start: int
    end: int


def stated_year(text: str) -> StatedYear | None:
    """The year of the dating clause: the latest, since a charter may quote older ones.

    Regnal years and years without their century ("anno etc. xxix") are not read.
    """
    located = located_tokens(text)
    tokens = [token for token, _ in located]
    parts = masking.parts_of(tokens)
    candidates = []
    for start, end in masking.year_spans(parts):
        for first in _possible_starts(parts, start, end):
            stop = min(end, first + _LONGEST_YEAR)
            if (
                masking.REIGN_WORD in parts[end : end + 2]
            ):  # "... a niunda are rikis" is another year
                stop = next((at for at in range(first, stop) if tokens[at].plain in _IN), stop)
            year, last = _read_number(tokens, first, stop)
            if last > first and parts[last] != CENTURY and _is_day(tokens, last):
                # "M CC L, VI idus" needs its comma: it might be the ides of 1256.
                if "," not in text[located[last - 1][1][1] : located[last][1][0]]:
                    continue
                year, last = _read_number(tokens, first, last)
            if not _is_whole_year(year, parts, last) or _goes_on(year, tokens, last):
                continue
            cue = slice(max(first - _CUE_WORDS, 0), first)
            cued = masking.YEAR_WORD in parts[cue.start : last + 2] or parts[cue].endswith(
                masking.ERA_WORD
            )
            in_digits = tokens[first].plain[0].isdigit()
            closing = len(tokens) - last < _CLOSING_WORDS and year % 100 > 1
            unmistakable = len(tokens[first].values) > 2 and len(tokens[first].plain) > 4
            if cued or closing or unmistakable:
                if (
                    "era" in [token.plain for token in tokens[cue]]
                    and masking.ERA_WORD not in parts[cue]
                ):
                    year -= _SPANISH_ERA_AHEAD
                stated = StatedYear(year, located[first][1][0], located[last][1][1])
                # Digits beside a year in the scribe's own numerals are usually a later note.
                candidates.append((not in_digits, cued, stated))
                break
    return max(candidates)[-1] if candidates else None


def _possible_starts(parts: str, start: int, end: int) -> Iterator[int]:
    """The first thousand or hundred of a run, and before it the word that may multiply it."""
    for position in range(start, end):
        if parts[position] in (CENTURY, THOUSAND):
            if position > start and parts[position - 1] in (NUMBER, SMALL_WORD):
                yield position - 1
            yield position
            return


def _is_whole_year(year: int, parts: str, last: int) -> bool:
    """A round year with more numbers close behind has probably been read only in part."""
    behind = set(parts[last + 1 : last + 5])
    unfinished = year % 100 == 0 and behind & {CENTURY, NUMBER, SMALL_WORD}
    return year in _CREDIBLE_YEARS and year != 1000 and not unfinished


def _is_day(tokens: list[Token], at: int) -> bool:
    return at + 1 < len(tokens) and bool(_ROMAN_DAY.fullmatch(tokens[at + 1].plain))


def _goes_on(year: int, tokens: list[Token], last: int) -> bool:
    """Whether "and" joins the year to a word that may be a number in an unknown spelling."""
    behind = tokens[last + 1 : last + 3]
    joined = len(behind) == 2 and behind[0].plain in _AND and behind[1].part == "."
    return joined and (year % 100 == 0 or tokens[last].part == SMALL_WORD)


def _read_number(tokens: list[Token], first: int, end: int) -> tuple[int, int]:
    """The longest number that starts at `first` (0 if none does), and its last word's position."""
    values: list[int] = []
    number, last = 0, first
    for position in range(first, end):
        token = tokens[position]
        if token.part in (masking.YEAR_WORD, masking.JOINING_WORD) or token.plain == "o":
            continue
        if token.plain == "en" and _SCANDINAVIAN_AND.isdisjoint(
            neighbour.plain for neighbour in tokens[max(position - 1, 0) : position + 2]
        ):
            continue  # the Dutch "and" or the French "in"
        if position == last + 1 and _begins_something_else(tokens[last], token):
            break
        if not token.values:
            return 0, first
        after_quatre = tokens[position - 1].plain == "quatre" and token.values == (20,)
        values = [*values[:-1], 80] if after_quatre else [*values, *token.values]
        if (total := _total(values)) is not None:
            number, last = total, position
        if token.part == CENTURY and (token.plain[0].isdigit() or token.values[-1] % 5):
            break
    return number, last


def _begins_something_else(before: Token, token: Token) -> bool:
    """After a numeral in one piece, "i" means "in", and "tercia" is the day of the week."""
    in_one_piece = len(before.values) > 2
    after_tens = before.part != SMALL_WORD and before.values[-1] < 100
    if after_tens and token.part == SMALL_WORD:
        latin_ordinal = re.search("..o$", token.plain)
        return not latin_ordinal if before.part == CENTURY else token.plain.endswith("a")
    return in_one_piece and token.plain in ("i", "j")


def _total(values: list[int]) -> int | None:
    """The number that parts in a row make: 1000, 4, 100, 50 is 1450. None if they make none."""
    hundreds = rest = 0
    for value in values:
        if (rest, value) in ((10, 50), (10, 100)):  # x l and x c, written apart
            rest = value - 10
        elif (hundreds, value) == (1100, 500):  # m c d
            hundreds = 1400
        elif value in (100, 1000) and 0 < rest < 20 and hundreds % 1000 == 0:
            hundreds, rest = hundreds + rest * value, 0
        elif value >= 100:
            if rest or (value >= 1000 and hundreds):
                return None
            hundreds += value
        elif rest % 10 and value % 10 and not (rest % 10 == 5 and value < 5):
            return None
        else:
            rest += value
    return hundreds + rest if rest < 100 else None
