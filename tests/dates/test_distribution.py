import numpy as np

from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange


def test_a_distribution_gives_its_quantiles_and_obeys_a_bound():
    flat = YearDistribution.from_weights(1301, np.ones(64))
    assert flat.interval(0.5) == YearRange(1316, 1348)
    assert flat.probability(YearRange(None, 1316)) == 0.25
    assert flat.probability(YearRange(1100, 1200)) == 0
    assert flat.within(YearRange(1362, None)).median == 1363
    assert flat.within(YearRange(1400, 1500)) is None
