import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from chartadate.dates.distribution import YearDistribution
from chartadate.dating.predictions import Prediction, Predictions


@given(st.integers(0, 10_000))
def test_packed_curves_keep_their_quantiles_and_their_tails(seed):
    rng = np.random.default_rng(seed)
    years = np.arange(1100, 1600)
    weights = np.exp(-np.abs(years - rng.uniform(1150, 1550)) / rng.uniform(8, 60))
    mass = (weights / weights.sum()).astype(np.float32)[None]
    predictions = Predictions(
        1100, mass, [""], {"words": mass * 7, "script": mass * 0}, np.zeros(1, int)
    )
    unpacked = Prediction.from_bytes(predictions[0].to_bytes(), "", 0, ["words", "script"])
    np.testing.assert_allclose(unpacked.posterior.mass, mass[0], rtol=0.03)
    assert list(unpacked.curves) == ["words"]
    np.testing.assert_allclose(
        unpacked.curves["words"].quantiles(0.05, 0.5, 0.95),
        YearDistribution.from_weights(1100, weights).quantiles(0.05, 0.5, 0.95),
        atol=1,
    )
