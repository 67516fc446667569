import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.dates.dated_span import DatedSpan
from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange

YEARS = np.arange(1270, 1581)
TWO_PERIODS = ((YEARS >= 1300) & (YEARS <= 1400)) | ((YEARS >= 1480) & (YEARS <= 1550))
SPAN = DatedSpan.of(YearDistribution.from_weights(1270, TWO_PERIODS), 900)


def peak(year, width=6):
    return YearDistribution.from_log(1270, -0.5 * ((YEARS - year) / width) ** 2)


def test_the_periods_are_named():
    assert str(SPAN) == "1300–1400 and 1480–1550"


def test_a_few_scattered_dates_are_one_period():
    dates = YearDistribution.from_weights(1270, YEARS % 45 == 0)
    assert len(DatedSpan.of(dates, 7).periods) == 1


@pytest.mark.parametrize(
    ("year", "bound", "words"),
    [
        (1350, None, "Estimated 1350: probably 1340–1360"),
        (1308, None, "Estimated 1308: probably 1318 or earlier"),
        (1545, None, "Estimated 1545: probably 1535 or later"),
        (1395, None, "Estimated 1395: probably 1385–1483"),
        (1485, None, "Estimated 1485: probably 1397–1495"),
        (1545, YearRange(None, 1590), "Estimated 1545: probably 1535–1590"),
    ],
)
def test_an_end_on_unknown_ground_moves_out(year, bound, words):
    assert str(SPAN.estimate(peak(year), bound)) == words


def test_a_curve_as_wide_as_the_collection_is_no_date():
    assert str(SPAN.estimate(peak(1420, 70))) == "Too uncertain to date"


def test_a_guess_among_the_dated_years_leaves_the_curve_alone():
    curve = peak(1545)
    assert SPAN.extended(curve, [YearRange(1500, 1540)]) is curve


def test_only_a_curve_at_the_edge_goes_on_beyond_it():
    beyond = YearRange(1580, 1650)
    assert SPAN.extended(peak(1545), [beyond]).probability(beyond) > 0.1
    assert SPAN.extended(peak(1350), [beyond]).probability(beyond) < 1e-5


@given(st.integers(1280, 1570), st.integers(1, 90), st.integers(500, 2000), st.integers(0, 300))
def test_any_bound_leaves_an_estimate_within_its_own_range(year, width, low, length):
    bound = YearRange(low, low + length)
    held = SPAN.extended(peak(year, width), [bound]).within(bound)
    found = SPAN.estimate(held, bound)
    assert low <= found.low <= found.year <= found.high <= low + length
    assert held.probability(found.interval) >= 0.9 - 1e-9
