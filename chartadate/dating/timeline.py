"""The grid of years on which a model works, and dated charters' places on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chartadate.arrays import Floats, Indices
from chartadate.compiling import compiled
from chartadate.dates.ranges import YearRange

# A charter may be somewhat older or younger than any that is dated.
_MARGIN = 30
_SLIP, _FEWEST_TO_TELL_SLIPS = 250, 50


@dataclass(frozen=True)
class Timeline:
    first_year: int
    length: int

    @classmethod
    def around(cls, dates: Sequence[YearRange]) -> "Timeline":
        """One or two dates centuries from all the others are slips, and do not stretch it."""
        known = [[year for year in (date.low, date.high) if year is not None] for date in dates]
        lows, highs = sorted(map(min, known)), sorted(map(max, known), reverse=True)
        third = 2 if len(dates) >= _FEWEST_TO_TELL_SLIPS else 0
        first = next(year for year in lows if lows[third] - year <= _SLIP)
        last = next(year for year in highs if year - highs[third] <= _SLIP)
        return cls(first - _MARGIN, last - first + 2 * _MARGIN + 1)

    def spans(self, dates: Sequence[YearRange]) -> Indices:
        """Each date's first and last position, (dates, 2). An open end runs to the grid's end."""
        last = self.length - 1
        ends = [
            (
                0 if date.low is None else date.low - self.first_year,
                last if date.high is None else date.high - self.first_year,
            )
            for date in dates
        ]
        return np.array(ends, np.intp).reshape(-1, 2).clip(0, last)


@compiled()
def spread(weights: Floats, spans: Indices, length: int) -> Floats:
    """Lay weights (rows, charters) on the years, each evenly over its span: (rows, length)."""
    curves = np.empty((len(weights), length), np.float32)
    thinning = 1 / (spans[:, 1] - spans[:, 0] + 1)
    for row in range(len(weights)):
        steps = np.zeros(length + 1)
        for charter in range(len(spans)):
            height = weights[row, charter] * thinning[charter]
            steps[spans[charter, 0]] += height
            steps[spans[charter, 1] + 1] -= height
        curves[row] = np.cumsum(steps[:length])
    return curves


@lru_cache(maxsize=16)
def bumps(length: int, width: float) -> Floats:
    """Row t is a Gaussian bump of height one at position t: (length, length)."""
    gaps = np.subtract.outer(np.arange(length), np.arange(length)) / width
    return np.where(np.abs(gaps) < 6, np.exp(-0.5 * gaps**2), 0).astype(np.float32)
