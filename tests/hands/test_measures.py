"""Stokes's five measures, against slow versions and in the paper's three tests."""

from itertools import groupby

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from chartadate.formats.images import read_grey
from chartadate.hands import measures
from chartadate.hands.measures import (
    chi_square,
    distance_matrices,
    euclidean,
    stokes_measures,
    vote,
)
from tests.support.sheets import minims, real_pages, rescanned

inks = arrays(bool, st.tuples(st.integers(1, 4), st.integers(1, 130)))


@given(inks)
def test_run_lengths_count_whole_runs_of_ink_and_of_parchment(ink):
    counts = np.zeros((2, 100))
    for row in ink:
        for inked, length in [(key, len(list(run))) for key, run in groupby(row)][1:-1]:
            if length <= 100:
                counts[int(not inked), length - 1] += 1
    np.testing.assert_allclose(measures.run_lengths(ink), 100 * counts / max(counts.sum(), 1))


def test_autocorrelation_is_the_ink_in_common_with_a_shifted_copy():
    ink = minims()[100:300, 100:500] < 130
    common = np.array([(ink[:, shift:] & ink[:, : 400 - shift]).mean() for shift in range(100)])
    expected = (common - common.min()) / (common[0] - common.min())
    np.testing.assert_allclose(measures.autocorrelation(ink), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("end", "direction"), [((190, 100), 0), ((190, 10), 3), ((100, 10), 6), ((10, 10), 9)]
)
def test_a_straight_stroke_has_one_direction_and_straight_hinges(end, direction):
    ink = cv2.line(np.zeros((200, 200), np.uint8), (100, 100), end, 1, 3) > 0
    edges, hinges = measures.directions(ink)
    assert edges[direction] > 85
    assert hinges[direction, direction + 12] > 85


def test_measures_are_normalised_as_in_the_paper():
    found = stokes_measures(minims()).measures
    assert tuple(found) == measures.MEASURES
    correlation = found.pop(measures.AUTOCORRELATION)
    assert (correlation[0], correlation.min(), len(correlation)) == (1, 0, 100)
    assert [values.sum() for values in found.values()] == pytest.approx([100] * 4)


@pytest.mark.parametrize(("given_height", "run"), [(None, 18), (56, 9)])
def test_minims_are_scaled_to_one_height_unless_it_is_corrected(given_height, run):
    found = stokes_measures(minims(height=28, pitch=70, width=8), given_height)
    assert found.minim_height == pytest.approx(given_height or 28, rel=0.08)
    assert found.measures[measures.VERTICAL_RUNS][0].argmax() + 1 == pytest.approx(run, abs=1)
    assert set(np.unique(found.picture)) == {0, 255}


def test_distances():
    one, other = np.array([3.0, 0, 1, 0]), np.array([1.0, 0, 1, 2])
    assert chi_square(one, other) == 4 / 4 + 4 / 2
    assert euclidean(one, other) == pytest.approx(8**0.5)


def test_each_measure_votes_for_the_nearest_other_sample():
    places = {"a": [0, 1, 5], "b": [0, 1, 5], "c": [0, 5, 1]}
    matrices = {name: abs(np.subtract.outer(at, at)).astype(float) for name, at in places.items()}
    assert vote(matrices).tolist() == [[0, 2, 1], [2, 0, 1], [1, 2, 0]]
    assert vote({"a": np.zeros((1, 1))}).tolist() == [[0]]


@pytest.fixture(scope="module")
def crops(shared_data):
    """Bands of three pages in each of two hands, by their share of the page's height."""
    folder = shared_data / "two-hands"
    rows = [row for row, _ in real_pages(folder)]
    pages = [
        read_grey(folder / row["image"])
        for hand in ("nero-hand-1", "nero-hand-2")
        for row in [row for row in rows if row["hand"] == hand][:3]
    ]
    return lambda top, bottom: [
        page[int(top * len(page)) : int(bottom * len(page))] for page in pages
    ]


def assert_hands_separate(samples):
    """By directions, that is: runs and autocorrelation sometimes err, as they do in the paper."""
    matrices = distance_matrices([stokes_measures(grey) for grey in samples])
    for name in (measures.EDGE_DIRECTIONS, measures.HINGE_DIRECTIONS):
        assert (matrices[name].argsort(axis=1)[:, 1] // 3).tolist() == [0, 0, 0, 1, 1, 1]


def test_two_real_hands_separate(crops):
    assert_hands_separate(crops(0.4, 0.6))


def test_the_size_of_a_real_crop_does_not_matter(crops):
    small, large = crops(0.4, 0.55), crops(0.3, 0.8)
    assert_hands_separate([small[0], large[1], small[2], large[3], small[4], large[5]])


def test_the_resolution_of_a_real_crop_does_not_matter(crops):
    originals = crops(0.4, 0.6)
    sizes = [0.7, 1.4, 2] * 2
    copies = [rescanned(crop, size, 85) for crop, size in zip(originals, sizes, strict=True)]
    assert_hands_separate(copies)
    votes = vote(distance_matrices([stokes_measures(grey) for grey in originals + copies]))
    # Not every vote: at 0.7 the minims are 7 pixels high, and blur thickens the strokes.
    assert votes[6:, :6].diagonal().mean() > 3.5
