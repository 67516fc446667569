"""Probability distributions over whole years."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.dates.ranges import YearRange


def quantile_indices(mass: NDArray[Any], levels: tuple[float, ...]) -> NDArray[np.intp]:
    """Where the running sum of `mass` (..., years) reaches each level: (..., levels)."""
    running = np.cumsum(mass, axis=-1, dtype=np.float64)[..., None, :]
    return (running < np.array(levels)[:, None] * running[..., -1:]).sum(axis=-1)


@dataclass(frozen=True, eq=False)
class YearDistribution:
    """`mass[i]` is the probability of the year `first_year + i`. It sums to one."""

    first_year: int
    mass: NDArray[np.float64]

    @classmethod
    def from_weights(cls, first_year: int, weights: NDArray[Any]) -> "YearDistribution":
        mass = np.asarray(weights, dtype=np.float64)
        return cls(first_year, mass / mass.sum())

    @classmethod
    def from_log(cls, first_year: int, log_weights: NDArray[Any]) -> "YearDistribution":
        return cls.from_weights(first_year, np.exp(log_weights - np.max(log_weights)))

    @property
    def years(self) -> NDArray[np.int64]:
        return np.arange(self.first_year, self.first_year + len(self.mass), dtype=np.int64)

    @property
    def mean(self) -> float:
        return float(self.years @ self.mass)

    @property
    def median(self) -> int:
        return self.quantiles(0.5)[0]

    def quantiles(self, *levels: float) -> list[int]:
        return (self.first_year + quantile_indices(self.mass, levels)).tolist()

    def interval(self, share: float) -> YearRange:
        """The central range that holds `share` of the probability."""
        return YearRange(*self.quantiles((1 - share) / 2, (1 + share) / 2))

    def _span(self, years: YearRange) -> slice:
        start = 0 if years.low is None else max(years.low - self.first_year, 0)
        stop = len(self.mass) if years.high is None else max(years.high - self.first_year + 1, 0)
        return slice(start, stop)

    def inside(self, years: YearRange) -> NDArray[np.bool_]:
        """Which of this distribution's years the range allows."""
        allowed = np.zeros(len(self.mass), bool)
        allowed[self._span(years)] = True
        return allowed

    def probability(self, years: YearRange) -> float:
        return float(self.mass[self._span(years)].sum())

    def within(self, years: YearRange) -> "YearDistribution | None":
        """This distribution, given that the year is in the range. None if that is impossible."""
        weights = self.mass * self.inside(years)
        return self.from_weights(self.first_year, weights) if weights.any() else None
