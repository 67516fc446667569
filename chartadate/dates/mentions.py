"""From the years that a date mentions to the years that it allows."""

from dataclasses import dataclass, field

from chartadate.dates.ranges import YearRange
from chartadate.dates.vocabulary import Kind

ABOUT_A_YEAR = 10
ABOUT_A_RANGE = 5
POSSIBLE_YEARS = range(300, 2101)
_WIDEST_RANGE = 1000
# "1395-05" may end in the next century, but "1375-05" does not.
_LONGEST_LEAP = 20


class UnreadableError(Exception):
    """Its message is the reason."""


@dataclass
class Mention:
    """A year or a period, and what the words around it say of it."""

    low: int
    high: int
    said: set[Kind] = field(default_factory=set)


def short_end(year: int, digits: str, longest_leap: int = _LONGEST_LEAP) -> int | None:
    """The year that the "21" of "1318-21" stands for."""
    step = 10 ** len(digits)
    end = year - year % step + int(digits)
    if end > year:
        return end
    return end + step if end + step - year <= min(longest_leap, step // 2) else None


def span(mentions: list[Mention]) -> YearRange:
    low, high = min(m.low for m in mentions), max(m.high for m in mentions)
    of_low = set().union(*(m.said for m in mentions if m.low == low))
    of_high = set().union(*(m.said for m in mentions if m.high == high))
    if high - low > _WIDEST_RANGE:
        raise UnreadableError(f"its years are more than {_WIDEST_RANGE} apart")
    open_low, open_high = Kind.BEFORE in of_low, Kind.AFTER in of_high
    if open_low and open_high:
        raise UnreadableError("no year is both that early and that late")
    vague = {Kind.ABOUT} if open_low or open_high else {Kind.ABOUT, Kind.DOUBT}
    margin = ABOUT_A_YEAR if low == high else ABOUT_A_RANGE
    return YearRange(
        None if open_low else low - margin * bool(vague & of_low),
        None if open_high else high + margin * bool(vague & of_high),
    )
