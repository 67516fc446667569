import numpy as np
import pytest

from chartadate.errors import ChartadateError
from chartadate.image import patches, strokes
from chartadate.image.encoders import ScriptEncoder
from chartadate.image.features import measure_page
from chartadate.image.strokes import trace
from tests.support.sheets import measured, rescanned, written

SCRIBES = range(6)


@pytest.fixture(scope="module")
def encoder():
    return ScriptEncoder.fit([[measured(scribe)] for scribe in SCRIBES])


@pytest.fixture(scope="module")
def blank():
    return measure_page(np.full((300, 300), 200, np.uint8))


@pytest.mark.parametrize("angle", np.radians(range(0, 360, 25)))
def test_the_eight_directions_add_up_to_the_gradient(angle):
    y, x = np.mgrid[-10:10, -10:10]
    ramp = (128 + 8 * (x * np.cos(angle) + y * np.sin(angle))).round().astype(np.uint8)
    maps = patches.direction_maps(ramp)
    amounts = maps[len(maps) // 2, len(maps) // 2]
    directions = np.radians([0, 180, 90, 270, 45, 135, 315, 225])
    # Sobel's gain is 8, and a cell holds four pixels.
    assert amounts @ np.exp(1j * directions) / 32 == pytest.approx(8 * np.exp(1j * angle), abs=0.4)
    assert np.count_nonzero(amounts > 10) <= 2


def test_patch_means_equal_those_of_a_plain_loop():
    ink = 255 - written(0)[100:220, 200:400]
    points = trace(ink > 130, shortest=10).smoothed().ahead()
    features = patches.mean_patches(ink, points)
    described = patches.describe_patches(patches.direction_maps(ink), points, cell=4)
    np.testing.assert_allclose(np.linalg.norm(described, axis=1), 1, rtol=1e-4)
    shapes = np.load(patches.SHAPES_FILE)[1]
    kinds = np.array([np.linalg.norm(shapes - patch, axis=1).argmin() for patch in described])
    np.testing.assert_array_equal(features["letters_counts"], np.bincount(kinds, minlength=128))
    for kind in set(kinds):
        mean = described[kinds == kind].mean(axis=0) * patches.BYTE_SCALE
        np.testing.assert_allclose(features["letters"][kind], mean.clip(0, 255), atol=0.51)


def test_a_squares_hinges_are_mostly_straight_and_along_its_sides():
    ink = np.pad(np.ones((200, 200), bool), 5)
    shares = strokes.bends(trace(ink, shortest=10).smoothed())
    np.testing.assert_allclose(shares.sum(axis=(1, 2)), 1, rtol=1e-4)
    np.testing.assert_allclose(shares[0].diagonal()[::4], 0.25, atol=0.01)


@pytest.mark.parametrize("size", [0.5, 2])
def test_resolution_matters_far_less_than_the_scribe(encoder, size):
    originals = encoder.transform([[measured(scribe)] for scribe in SCRIBES])
    copies = encoder.transform([[measure_page(rescanned(written(0), size))]])
    for name, vectors in originals.items():
        own, *others = vectors @ copies[name][0]
        assert own > max(others) + 0.2


def test_pages_pool_and_blank_ones_add_nothing(encoder, blank):
    one, other = measured(0), measured(3)
    for vectors in encoder.transform(
        [[one], [other], [one, other], [one, blank], [blank], []]
    ).values():
        np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 1, 1, 1, 0, 0], atol=1e-5)
        assert min(vectors[:2] @ vectors[2]) > vectors[0] @ vectors[1] + 0.2
        np.testing.assert_array_equal(vectors[3], vectors[0])


def test_nothing_is_learned_from_blank_pages(blank):
    with pytest.raises(ChartadateError, match="handwriting"):
        ScriptEncoder.fit([[blank], []])


def test_a_pages_features_are_small():
    assert sum(array.nbytes for array in measured(0).values()) < 60_000
