"""The order in which charters are offered, and the specimens shown beside them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

PERIOD = 25
SPECIMENS = 8


class Candidate(NamedTuple):
    """A photographed charter, as the queue sees it."""

    id: int
    language: str
    year: int | None  # the middle of its date
    vagueness: int | None  # the length of that date in years
    original: bool
    needs_text: bool
    doubt: int | None  # the length of the model's 90% interval
    guesses: int


def shuffled(candidate: Candidate) -> int:
    """A fixed order that owes nothing to the catalogue's, which is often that of the years."""
    return candidate.id * 2654435761 % 2**32


def widest_first(undated: Sequence[Candidate]) -> list[Candidate]:
    """Those that the model can say least about come first, and before them those it cannot date."""
    return sorted(undated, key=lambda c: (-math.inf if c.doubt is None else -c.doubt, shuffled(c)))


def least_guessed_first(undated: Sequence[Candidate]) -> list[Candidate]:
    return sorted(widest_first(undated), key=lambda candidate: candidate.guesses)


def thinnest_first(dated: Sequence[Candidate], covered: Mapping[int, int]) -> list[Candidate]:
    """Fill the periods evenly, given how many charters each period has already.

    Copies and forgeries teach the model nothing, so they come last.
    """
    filled = Counter(covered)
    places = []
    for candidate in sorted(dated, key=lambda c: (c.guesses, shuffled(c))):
        period = (candidate.year or 0) // PERIOD
        places.append((not candidate.original, filled[period], shuffled(candidate), candidate))
        filled[period] += candidate.original
    return [place[-1] for place in sorted(places)]


def choose_specimens(dated: Sequence[Candidate]) -> list[Candidate]:
    """Closely dated originals from end to end of the collection, the earliest first.

    Whoever sees a specimen can no longer be tested on it, so the choice changes rarely and
    leaves most dated charters alone.
    """
    years = sorted(candidate.year or 0 for candidate in dated)
    count = min(SPECIMENS, len(years) // 3)
    if not count:
        return []
    # A stray date must not stretch the scale.
    first, last = years[len(years) // 100], years[-1 - len(years) // 100]
    best: dict[int, tuple[bool, bool, int, Candidate]] = {}
    for candidate in dated:
        slot = ((candidate.year or 0) - first) * count // (last - first + 1)
        vague = (candidate.vagueness or 0) > PERIOD
        merit = (vague, candidate.needs_text, shuffled(candidate), candidate)
        if 0 <= slot < count and (slot not in best or merit < best[slot]):
            best[slot] = merit
    return [best[slot][-1] for slot in sorted(best)]
