import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.dates.distribution import YearDistribution
from chartadate.dates.wording import describe_chance, describe_peaks, likely_ranges

YEARS = np.arange(1100, 1600)


def peaks(*parts):
    mass = sum(share * np.exp(-0.5 * ((YEARS - at) / sd) ** 2) / sd for at, sd, share in parts)
    return YearDistribution.from_weights(1100, mass)


def test_one_peak_is_its_90_percent_interval():
    assert list(map(str, likely_ranges(peaks((1381.5, 6, 1))))) == ["1372–1391"]
    assert not describe_peaks(peaks((1381.5, 6, 1)))


def test_two_peaks_are_both_named_and_the_likelier_first():
    sentence = describe_peaks(peaks((1300, 3, 0.3), (1400, 3, 0.7)))
    assert sentence == "1395–1405 (65%) and 1295–1305 (28%)"


@pytest.mark.parametrize("second", [(1400, 3, 0.04), (1310, 4, 0.5)])
def test_a_slight_or_adjoining_peak_is_not_named(second):
    assert len(likely_ranges(peaks((1300, 4, 0.5), second))) == 1


def test_a_ragged_curve_has_one_peak():
    ragged = peaks((1350, 40, 1)).mass * np.random.default_rng(0).exponential(size=len(YEARS))
    assert len(likely_ranges(YearDistribution.from_weights(1100, ragged))) == 1


@given(st.lists(st.sampled_from([0, 0, 0, 1e-9, 0.1, 1]), min_size=1, max_size=80).filter(any))
def test_the_years_named_hold_nine_tenths_of_any_distribution(weights):
    distribution = YearDistribution.from_weights(1300, np.array(weights))
    assert sum(map(distribution.probability, likely_ranges(distribution))) >= 0.9 - 1e-9


@pytest.mark.parametrize(
    ("probability", "words"),
    [(0.12, "of 12%"), (1 / 2840, "about 1 in 3,000"), (0, "less than 1 in a million")],
)
def test_chances(probability, words):
    assert describe_chance(probability).endswith(words)
