"""The quick routes to distances, curves and gradients, against slow and obvious ones."""

from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest

from chartadate.dates.ranges import YearRange
from chartadate.dating.experts import usage
from chartadate.dating.experts.spaces import NgramSpace, VectorSpace
from chartadate.dating.pool.network import Network, TrainingSet
from chartadate.dating.timeline import Timeline, spread
from chartadate.text.ngrams import Ngrams, count_ngrams

WORDS = Ngrams("words", 1, 1)


@pytest.mark.parametrize("count", [3, 60])
def test_distances_are_one_minus_the_tf_idf_cosine(text_of, count):
    texts = [text_of(1200 + 5 * row, row, 30) for row in range(40)]
    asked = [text_of(1300, f"asked {row}", 30) + " unheard" for row in range(count)]
    spreads = Counter(word for text in texts for word in set(text.split()))

    def vector(text, least_spread):
        counts = Counter(text.split())
        tf = np.array([1 + np.log(counts[word]) if counts[word] else 0 for word in spreads])
        spread = np.array(list(spreads.values()))
        values = tf * (1 + np.log(41 / np.maximum(spread, 2)))
        return values / np.linalg.norm(values[spread >= least_spread])

    cosines = np.array([vector(t, 1) for t in asked]) @ np.array([vector(t, 2) for t in texts]).T
    found = NgramSpace.of(texts, WORDS).distances(asked, np.zeros((count, 40), bool))
    assert np.allclose(found, 1 - cosines, atol=1e-5)


def test_a_range_spreads_evenly_and_an_open_one_to_the_end():
    dates = [YearRange(1300, 1300), YearRange(1302, 1305), YearRange(None, 1301)]
    timeline = Timeline.around(dates)
    curves = spread(np.eye(3, dtype=np.float32), timeline.spans(dates), timeline.length)
    years = timeline.first_year + np.arange(timeline.length)
    for curve, date in zip(curves, dates, strict=True):
        inside = np.array([year in date for year in years])
        assert np.allclose(curve, inside / inside.sum(), atol=1e-6)


def test_usage_is_the_log_of_seen_over_expected_without_the_held_out(text_of):
    years = np.arange(0, 200, 4)
    texts = [text_of(1200 + year, int(year), 150) for year in years]
    space, hidden = NgramSpace.of(texts, WORDS), np.isin(range(50), [20, 21])
    spans = np.column_stack([years, years])
    asked = count_ngrams([texts[20]], WORDS)
    found = usage.usage_curves(asked, space.index, space.sizes, spans, 200, hidden[None])[0]
    for width, curve in zip(usage.WIDTHS, found, strict=True):
        gaps = years[~hidden, None] // usage.PERIOD - np.arange(len(curve))
        bumps = np.exp(-0.5 * (gaps / width) ** 2) * (abs(gaps) < min(3 * width, 8))
        uses = np.array(
            [[w in t.split() for t in np.array(texts)[~hidden]] for w in set(texts[20].split())]
        )
        uses, sizes = uses[uses.any(axis=1)], space.sizes[~hidden]
        expected = np.outer(uses.sum(axis=1), sizes @ bumps / sizes.sum())
        logs = np.log((uses @ bumps + 0.4) / (expected + 0.4)).sum(axis=0)
        assert np.allclose(curve, logs / np.sqrt(len(uses) + 1), atol=0.01)


def test_the_networks_gradients_are_those_of_its_loss():
    random = np.random.default_rng(0)
    shapes = [(2, 5), (2, 3), (4, 5), (4, 3), (4,)]
    weights = [0.3 * random.standard_normal(shape) for shape in shapes]
    features, around, widths = (random.standard_normal(s) for s in [(6, 7, 5), (6, 3), (6, 7)])

    def loss(weights):
        mass = np.exp(Network(*weights).scores(np.moveaxis(features, -1, 0), around) + widths)
        return -np.log(mass[:, :, :2].sum(axis=2) / mass.sum(axis=2)).mean(axis=1).sum()

    gradients = Network(*weights).gradients(TrainingSet(features, around, widths, 2), np.arange(6))
    for number, gradient in enumerate(gradients):
        moved, step = (
            list(astuple(Network(*weights))),
            1e-6 * random.standard_normal(gradient.shape),
        )
        moved[number] += step
        assert loss(moved) - loss(weights) == pytest.approx((gradient * step).sum(), rel=1e-3)


def test_a_slip_of_centuries_does_not_stretch_the_timeline():
    dates = [YearRange(year, year) for year in range(1300, 1400)]
    slips = [YearRange(135, 135), YearRange(1950, None)]
    timeline = Timeline.around(dates + slips)
    assert timeline == Timeline.around(dates)
    assert timeline.spans(slips).tolist() == [[0, 0], [timeline.length - 1] * 2]


def test_packed_vectors_keep_their_distances():
    vectors = np.random.default_rng(0).standard_normal((2100, 400), np.float32) / 20
    space = VectorSpace.of(vectors)
    expected = ((vectors[:5, None] - vectors) ** 2).sum(axis=2) / 2
    assert space.packed().points.nbytes == space.points.nbytes / 4
    assert np.allclose(space.packed().distances(vectors[:5], None), expected, atol=3e-3)
