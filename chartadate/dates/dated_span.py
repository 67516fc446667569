"""The years that a model has learned from, and what it may say of the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearEstimate, YearRange

# A gap between dated periods is this many years long, and this many times the usual spacing.
_GAP_YEARS, _GAP_SPACINGS = 40, 8
# Of n charters, the outermost 0.6 √n of a period are its edge, and at most this share.
_EDGE, _WIDEST_EDGE = 0.6, 0.04
# Beyond the dated years, probability falls by a factor of e in this many.
_FADING = 60
# An interval this wide, beside that of the dated charters themselves, says next to nothing.
_TOO_WIDE = 0.75


@dataclass(frozen=True)
class DatedSpan:
    """A charter from beyond a dated period looks like one from its edge. So only a period's
    core is known ground, and an interval that ends outside the cores does not really end there."""

    periods: Sequence[Sequence[int]]  # the first and last year of each, in order
    cores: Sequence[Sequence[int]]
    spread: int  # the width of the central 90% of the dates

    @classmethod
    def of(cls, dates: YearDistribution, count: int) -> "DatedSpan":
        """From the distribution of `count` independent charters' dates."""
        known = dates.years[dates.mass > 1e-9]
        gap = max(_GAP_YEARS, _GAP_SPACINGS * np.ptp(known) / count)
        runs = np.split(known, np.flatnonzero(np.diff(known) > gap) + 1)
        periods, cores = [YearRange(int(run[0]), int(run[-1])) for run in runs], []
        for period in periods:
            edge = min(_EDGE / count**0.5, _WIDEST_EDGE) / dates.probability(period)
            if edge < 0.5 and (within := dates.within(period)):
                cores.append(within.quantiles(edge, 1 - edge))
        low, high = dates.interval(0.9).ends
        return cls([list(period.ends) for period in periods], cores, high - low)

    def __str__(self) -> str:
        return " and ".join(str(YearRange(*period)) for period in self.periods)

    def estimate(self, curve: YearDistribution, bound: YearRange | None = None) -> YearEstimate:
        """An end of the central 90% on unknown ground moves out to the next core or to the bound,
        and is open where there is neither."""
        year, low, high = curve.quantiles(0.5, 0.05, 0.95)
        lows = [min(low, last) for first, last in self.cores if first < low]
        highs = [max(high, first) for first, last in self.cores if high < last]
        # Only people's word takes an end wholly beyond the dated years, and then it stands.
        lows += [low] if low > self.periods[-1][1] else []
        highs += [high] if high < self.periods[0][0] else []
        lows += [bound.low] if bound and bound.low is not None else []
        highs += [bound.high] if bound and bound.high is not None else []
        too_wide = high - low >= _TOO_WIDE * self.spread or not (lows or highs)
        return YearEstimate(year, max(lows, default=None), min(highs, default=None), too_wide)

    def extended(self, curve: YearDistribution, told: Sequence[YearRange]) -> YearDistribution:
        """Carry the probability at each edge on over the unknown ground, to meet what people have
        `told` of the date, if that lies there."""
        ends = [end for one in told for end in (one.low, one.high) if end is not None]
        if all(any(first <= end <= last for first, last in self.periods) for end in ends):
            return curve
        ends += [*curve.years[[0, -1]].tolist()]
        years = np.arange(min(ends) - 2 * _FADING, max(ends) + 2 * _FADING)
        mass: NDArray[Any] = np.zeros(len(years))
        mass[curve.first_year - years[0] :][: len(curve.mass)] = curve.mass
        limits = [None, *(year for core in self.cores for year in core), None]
        for after, before in zip(limits[::2], limits[1::2], strict=True):
            if stretch := YearRange.of(after, before):
                within = YearDistribution(int(years[0]), mass).inside(stretch)
                away = np.min([abs(years - y) for y in (after, before) if y is not None], axis=0)
                fading = np.exp(-away / _FADING) * within
                mass += (curve.probability(stretch) + 1e-6) * fading / fading.sum()
        return YearDistribution.from_weights(int(years[0]), mass)
