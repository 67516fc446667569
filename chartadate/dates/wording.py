"""A distribution over years, put into words."""

import numpy as np

from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange

LIKELY = 0.9
# A second peak is named if it holds this much, beyond a valley this low beside the lesser peak.
LEAST_PEAK_SHARE = 0.15
DEEPEST_VALLEY = 0.3
LEAST_GAP_YEARS = 8


def describe_peaks(distribution: YearDistribution) -> str:
    """For example "1395–1405 (65%) and 1295–1305 (28%)", or "" where there is one peak."""
    ranges = likely_ranges(distribution)
    peaks = (f"{years} ({distribution.probability(years):.0%})" for years in ranges)
    return " and ".join(peaks) if len(ranges) > 1 else ""


def likely_ranges(distribution: YearDistribution) -> list[YearRange]:
    """The 90% interval, or that of each of two separate peaks."""
    whole = [distribution.interval(LIKELY)]
    cut = _valley(distribution)
    if cut is None:
        return whole
    first, mass = distribution.first_year, distribution.mass
    early = YearDistribution.from_weights(first, mass[:cut]).interval(LIKELY)
    late = YearDistribution.from_weights(first + cut, mass[cut:]).interval(LIKELY)
    if late.ends[0] - early.ends[1] < LEAST_GAP_YEARS:
        return whole
    return sorted([early, late], key=distribution.probability, reverse=True)


def _valley(distribution: YearDistribution) -> int | None:
    """The index of the deepest dip with a fair share of the probability on either side."""
    low, high = distribution.interval(LIKELY).ends
    # Smoothing in step with the width keeps a ragged curve from counting as many peaks.
    reach = max(2, (high - low) // 16)
    smooth = np.convolve(distribution.mass, np.hanning(2 * reach + 3))[reach + 1 : -reach - 1]
    lesser_peak = np.minimum(
        np.maximum.accumulate(smooth), np.maximum.accumulate(smooth[::-1])[::-1]
    )
    before = np.cumsum(distribution.mass) - distribution.mass
    between = np.flatnonzero(np.minimum(before, 1 - before) >= LEAST_PEAK_SHARE)
    if not len(between):
        return None
    depth = smooth[between] / lesser_peak[between]
    return int(between[depth.argmin()]) if depth.min() < DEEPEST_VALLEY else None


def describe_chance(probability: float) -> str:
    """For example "a chance of 12%" or "a chance of about 1 in 3,000"."""
    if probability >= 0.05:
        return f"a chance of {probability:.0%}"
    if probability < 1e-6:
        return "a chance of less than 1 in a million"
    return f"a chance of about 1 in {float(f'{1 / probability:.1g}'):,.0f}"
