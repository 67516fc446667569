"""Error figures, from estimates of charters that the model did not learn from."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Mask

ALL = "All"
BASELINE = "Always the median year"
MOVING_PERCENTILES = (25, 50, 75, 95)
MOVING_WINDOW = 20
FEWEST_FOR_PERCENTILES = 5


class PointEstimates(NamedTuple):
    """One estimator's posterior medians and means, NaN where it does not apply."""

    median: Floats
    mean: Floats


@dataclass(frozen=True)
class Errors:
    """One row of the paper's Table I. Each figure uses the estimate that is best for it:
    the posterior median for absolute errors, and the posterior mean for the squared error.
    """

    estimator: str
    count: int
    p25: float
    p50: float
    p75: float
    mean: float
    mse: float


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Dated charters and their held-out estimates; every array has one entry a charter."""

    key: NDArray[np.int64]
    reference: NDArray[Any]
    language: NDArray[Any]
    place: NDArray[Any]
    text_length: Floats
    year: Floats  # the catalogue's, or the middle of its range
    low90: Floats  # NaN where the interval is open
    high90: Floats
    percentile: Floats  # where `year` falls in the posterior, from 0 to 1
    aided: Floats  # the estimate with a simulated person's help
    estimators: Mapping[str, PointEstimates]  # ALL is among them

    def __len__(self) -> int:
        return len(self.year)

    def select(self, chosen: Mask) -> "HeldOut":
        arrays = {
            field.name: getattr(self, field.name)[chosen]
            for field in fields(self)
            if field.name != "estimators"
        }
        estimators = {
            name: PointEstimates(median[chosen], mean[chosen])
            for name, (median, mean) in self.estimators.items()
        }
        return replace(self, **arrays, estimators=estimators)

    def signed_errors(self, estimator: str = ALL) -> Floats:
        return self.estimators[estimator].median - self.year

    def table(self) -> list[Errors]:
        """Table I, for the estimators that apply to any of these charters."""
        return [
            errors_of(name, estimates, self.year)
            for name, estimates in self.estimators.items()
            if np.isfinite(estimates.median).any()
        ]

    @property
    def coverage90(self) -> float:
        return float(1 - np.mean((self.year < self.low90) | (self.year > self.high90)))

    def calibration(self, levels: Floats) -> Floats:
        """The share of true years inside the central interval of each level."""
        needed = np.abs(2 * self.percentile[np.isfinite(self.percentile)] - 1)
        return np.searchsorted(np.sort(needed), levels, side="right") / max(len(needed), 1)


def errors_of(estimator: str, estimates: PointEstimates, year: Floats) -> Errors:
    applies = np.isfinite(estimates.median)
    absolute = np.abs(estimates.median - year)[applies]
    p25, p50, p75 = np.percentile(absolute, (25, 50, 75)).tolist()
    mse = float(np.mean((estimates.mean - year)[applies] ** 2))
    return Errors(estimator, len(absolute), p25, p50, p75, float(absolute.mean()), mse)


def median_year_baseline(year: Floats) -> PointEstimates:
    guess = np.full(len(year), np.median(year) if len(year) else np.nan)
    return PointEstimates(guess, guess)


def moving_errors(year: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """Figure 8: percentiles of the absolute error within MOVING_WINDOW years of each year.

    Returns the years, and (years, MOVING_PERCENTILES) with NaN where charters are too few.
    """
    applies = np.isfinite(errors)
    order = np.argsort(year[applies])
    year, absolute = year[applies][order], np.abs(errors[applies][order])
    if not len(year):
        return year, np.empty((0, len(MOVING_PERCENTILES)))
    timeline = np.arange(np.floor(year[0]), year[-1] + 1)
    starts = np.searchsorted(year, timeline - MOVING_WINDOW)
    stops = np.searchsorted(year, timeline + MOVING_WINDOW, side="right")
    shares = np.array(MOVING_PERCENTILES) / 100
    percentiles = np.full((len(timeline), len(shares)), np.nan)
    for row in np.flatnonzero(stops - starts >= FEWEST_FOR_PERCENTILES):
        # Equal to np.percentile, whose overhead would be most of the time here.
        window = np.sort(absolute[starts[row] : stops[row]])
        percentiles[row] = np.interp(shares * (len(window) - 1), np.arange(len(window)), window)
    return timeline, percentiles


def errors_by_length(lengths: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """For equal groups of texts from short to long: the median length, and P25, P50 and P75."""
    order = np.argsort(lengths)
    order = order[lengths[order] > 0]
    count = min(10, len(order) // FEWEST_FOR_PERCENTILES)
    parts = np.array_split(order, count) if count else []
    middles = [np.median(lengths[part]) for part in parts]
    quartiles = [np.percentile(np.abs(errors[part]), (25, 50, 75)) for part in parts]
    return np.array(middles), np.array(quartiles).reshape(-1, 3)


def simulated_person(margins: Floats) -> dict[str, dict[str, Floats]]:
    """Figure 10: the errors of a person who errs as U(-m, m) or as N(0, m²)."""
    return {
        "uniform": {"mse": margins**2 / 3, "p50": 0.5 * margins, "p90": 0.9 * margins},
        "Gaussian": {"mse": margins**2, "p50": 0.6745 * margins, "p90": 1.6449 * margins},
    }


def expected_counts(quantiles: Floats, edges: Floats) -> Floats:
    """How many charters each period between `edges` should hold, summing their posteriors.

    `quantiles` is (charters, 5): the 5th, 25th, 50th, 75th and 95th percentile of each. The
    probability between two of them is spread evenly, and each tail goes with its neighbour.
    """
    counts = np.zeros(len(edges) - 1)
    for low, high in zip(quantiles.T[:-1] - 0.5, quantiles.T[1:] + 0.5, strict=True):
        spans, repeats = np.unique(low + 1j * high, return_counts=True)
        below = (edges - spans.real[:, None]) / (spans.imag - spans.real)[:, None]
        counts += repeats @ np.diff(below.clip(0, 1), axis=1) / 4
    return counts


@dataclass(frozen=True)
class LearningPoint:
    """Held-out errors after learning from `size` charters (the paper's figure 7)."""

    size: int
    evidence: str  # LANGUAGE, IMAGE or "All"
    mse: float
    deciles: tuple[float, ...]  # the 10th to 90th percentiles of the absolute error
