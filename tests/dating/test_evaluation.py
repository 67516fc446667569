import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartadate.dating.evaluation import (
    PointEstimates,
    errors_by_length,
    errors_of,
    expected_counts,
    moving_errors,
    simulated_person,
)


def test_table_one_skips_charters_that_the_expert_does_not_apply_to():
    year = np.full(6, 1300.0)
    median = np.array([1300, 1310, 1280, 1330, 1260, np.nan])
    errors = errors_of("words", PointEstimates(median, median + 1), year)
    assert (errors.count, errors.p25, errors.p50, errors.p75, errors.mean) == (5, 10, 20, 30, 20)
    assert errors.mse == (1 + 11**2 + 19**2 + 31**2 + 39**2) / 5


@settings(max_examples=20)
@given(st.integers(0, 1000))
def test_moving_errors_equal_the_obvious_version(seed):
    rng = np.random.default_rng(seed)
    year, errors = rng.integers(1200, 1400, 40).astype(float), rng.normal(0, 20, 40)
    for centre, found in zip(*moving_errors(year, errors), strict=True):
        near = np.abs(errors[np.abs(year - centre) <= 20])
        expected = np.percentile(near, (25, 50, 75, 95)) if len(near) >= 5 else np.nan
        np.testing.assert_allclose(found, expected)


def test_errors_by_length_leaves_out_charters_without_text():
    lengths = np.array([0.0] * 4 + [900] * 5 + [100] * 5)
    errors = np.array([99.0] * 4 + [-2] * 5 + [30] * 5)
    middles, quartiles = errors_by_length(lengths, errors)
    assert (middles.tolist(), quartiles[:, 1].tolist()) == ([100, 900], [30, 2])


def test_the_simulated_person_agrees_with_random_draws():
    rng = np.random.default_rng(0)
    draws = {"uniform": rng.uniform(-40, 40, 200_000), "Gaussian": rng.normal(0, 40, 200_000)}
    for shape, errors in simulated_person(np.array([40.0])).items():
        drawn = [np.mean(draws[shape] ** 2), *np.percentile(np.abs(draws[shape]), (50, 90))]
        assert [errors[name][0] for name in ("mse", "p50", "p90")] == pytest.approx(drawn, rel=0.02)


def test_the_timeline_counts_each_charter_once():
    quantiles = np.array([[1301.0, 1303, 1305, 1307, 1309], [1311, 1315, 1319, 1320, 1329]])
    counts = expected_counts(quantiles, np.array([1299.5, 1309.5, 1319.5, 1329.5]))
    assert counts == pytest.approx([1, 0.625, 0.375])
