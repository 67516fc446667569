"""The paper's image path against slow, obvious versions of each step."""

import math

import cv2
import numpy as np
import pytest
from scipy import ndimage, stats
from skimage.feature import canny
from sklearn.mixture import GaussianMixture

from chartadate.image.edges import Edges, find_edges, fit_gradients, shape_contexts, stroke_edges
from chartadate.image.encoders import CodebookEncoder
from chartadate.image.features import edge_overlay, measure_page_as_paper
from tests.support.sheets import written


@pytest.fixture(scope="module")
def scrap():
    crop = written(0)[100:260, 200:440]
    return (crop + np.random.default_rng(0).normal(0, 3, crop.shape)).clip(0, 255).astype(np.uint8)


def sobel_magnitudes(grey):
    return np.hypot(*(ndimage.sobel(grey.astype(float), axis, mode="mirror") for axis in (0, 1)))


def test_magnitudes_are_the_length_of_sobels_gradient(scrap):
    np.testing.assert_allclose(find_edges(scrap).magnitude, sobel_magnitudes(scrap), rtol=1e-5)


def test_the_mixture_on_the_histogram_is_the_mixture_on_the_pixels(scrap):
    magnitudes = sobel_magnitudes(scrap)
    slow = GaussianMixture(2, tol=1e-8, max_iter=1000, random_state=0).fit(
        magnitudes.reshape(-1, 1)
    )
    order = slow.means_.ravel().argsort()
    fast = fit_gradients(magnitudes.astype(np.float32))
    np.testing.assert_allclose(fast.weights, slow.weights_[order], rtol=0.01)
    np.testing.assert_allclose(fast.means, slow.means_.ravel()[order], rtol=0.01)
    np.testing.assert_allclose(fast.variances, slow.covariances_.ravel()[order], rtol=0.02)


def test_the_thresholds_solve_equations_2_and_3(scrap):
    mixture = fit_gradients(find_edges(scrap).magnitude)
    low, high = mixture.thresholds()
    parchment, ink = mixture.weights * stats.norm.pdf(low, mixture.means, mixture.variances**0.5)
    assert parchment == pytest.approx(ink, rel=0.1)
    assert mixture.means.min() < low < high == mixture.means.max()


def test_edges_are_within_a_pixel_of_scikit_images(scrap):
    edges = find_edges(scrap)
    slow = canny(scrap.astype(float), 0, *fit_gradients(edges.magnitude).thresholds())
    for one, other in ((edges.mask, slow), (slow, edges.mask)):
        assert ndimage.binary_dilation(other, np.ones((3, 3)))[one].mean() > 0.97


def has_opposite(edges, y, x):
    angle = math.atan2(edges.down[y, x], edges.across[y, x])
    for step in [*range(-20, 0), *range(1, 21)]:
        v, u = round(y + step * math.sin(angle)), round(x + step * math.cos(angle))
        if 0 <= v < edges.mask.shape[0] and 0 <= u < edges.mask.shape[1] and edges.mask[v, u]:
            other = math.atan2(edges.down[v, u], edges.across[v, u])
            if abs(math.remainder(other - angle - math.pi, 2 * math.pi)) <= math.pi / 6:
                return True
    return False


def test_denoising_keeps_the_edges_that_have_an_opposite(scrap):
    edges = find_edges(scrap)
    slow = [has_opposite(edges, y, x) for y, x in np.argwhere(edges.mask)]
    assert 0.5 < np.mean(slow) < 1
    assert stroke_edges(scrap).mask[edges.mask].tolist() == slow


@pytest.mark.parametrize(("width", "kept"), [(4, True), (19, True), (22, False)])
def test_a_stroke_is_at_most_twenty_pixels_wide(width, kept):
    page = np.full((60, 100), 200, np.uint8)
    page[:, 30 : 30 + width] = 40
    page = cv2.GaussianBlur(page, (0, 0), 1)
    assert find_edges(page).mask.any()
    assert stroke_edges(page).mask.any() == kept


def slow_shape_context(edges, y, x):
    direction = math.atan2(edges.down[y, x], edges.across[y, x])
    counts = np.zeros((5, 8), int)
    for v, u in np.argwhere(edges.mask) - (y, x):
        if 0 < (radius := math.hypot(v, u)) <= 6:
            ring = min(int(5 * math.log(radius, 6)), 4)
            counts[ring, round((math.atan2(v, u) - direction) / (math.pi / 4)) % 8] += 1
    return counts.ravel()


def test_shape_contexts_are_log_polar_counts(scrap):
    edges = stroke_edges(scrap[:70, :90].copy())
    slow = [slow_shape_context(edges, y, x) for y, x in np.argwhere(edges.mask)]
    assert len(slow) > 100
    np.testing.assert_array_equal(shape_contexts(edges, most=10**6), slow)


def test_shape_contexts_do_not_change_when_the_page_is_turned(scrap):
    edges = stroke_edges(scrap)
    turned = Edges(*map(np.rot90, (edges.mask, edges.down, -edges.across, edges.magnitude)))
    one, other = (sorted(shape_contexts(each, 10**6).tolist()) for each in (edges, turned))
    assert one == other


def test_codebooks_give_each_words_relative_frequency():
    pages = [measure_page_as_paper(written(scribe)[60:300, :500]) for scribe in range(2)]
    blank = measure_page_as_paper(np.full((200, 200), 220, np.uint8))
    encoder = CodebookEncoder.fit([pages, [blank]])
    tables = list(encoder.transform([[*pages, blank], [blank], []]).values())
    assert [table.shape for table in tables] == [(3, size) for size in (200, 240, 280, 320, 360)]
    assert not any(table[1:].any() for table in tables)

    counts = np.concatenate([page["shape_contexts"] for page in pages])
    words = [
        np.linalg.norm(encoder.codebooks[0] - point / max(point.sum(), 1), axis=1).argmin()
        for point in counts
    ]
    np.testing.assert_allclose(
        tables[0][0], np.bincount(words, minlength=200) / len(words), atol=5e-4
    )


def test_the_overlay_colours_the_stroke_edges_and_nothing_else(scrap):
    picture = edge_overlay(scrap)
    np.testing.assert_array_equal(
        (picture != scrap[..., None]).any(axis=2), stroke_edges(scrap).mask
    )
