import cv2
import numpy as np
import pytest

from chartadate.errors import ChartadateError
from chartadate.hands.index import traits_of
from chartadate.image.facts import locate
from chartadate.image.features import measure_page
from chartadate.image.geometry import resized, scaled, turned
from chartadate.image.script import standard_script
from chartadate.image.written_area import find_layout
from tests.support.sheets import minims


@pytest.mark.parametrize(("height", "pitch"), [(14, 28), (14, 40), (12, 56)])
@pytest.mark.parametrize("size", [0.5, 1, 3])
def test_pitch_and_minim_height_are_found_at_any_size(height, pitch, size):
    layout = find_layout(scaled(minims(height, pitch), size))
    assert layout.pitch == pytest.approx(pitch * size, rel=0.04)
    assert layout.minim_height == pytest.approx(height * size, rel=0.12)


def test_two_lines_are_enough_for_the_minim_height():
    assert find_layout(minims()[90:165, 150:500]).minim_height == pytest.approx(14, rel=0.12)


@pytest.mark.parametrize("slope", [-0.2, -0.03, 0.1])
def test_sloping_lines_are_levelled(slope):
    page = 210 - turned(210 - minims(), -slope)
    layout = find_layout(page)
    assert layout.slope == pytest.approx(slope, abs=0.01)
    assert layout.minim_height == pytest.approx(14, rel=0.12)
    assert abs(traits_of([measure_page(page)])["Slant to the right (degrees)"]) < 1.5


def test_margins_and_a_seal_are_not_in_the_written_area():
    page = np.pad(minims(), ((0, 300), (0, 0)), mode="edge")
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(240, 240)), (0, 0), 2)
    page[620:860, 280:520] = np.where(grain > 0, 60, 190)
    written = resized(find_layout(page).written.view(np.uint8), page.shape)
    assert written[110:460, 120:680].mean() > 0.95
    assert not written[560:].any()
    assert not written[:, :50].any()


def test_a_long_text_is_cut_where_it_is_written_and_not_in_a_gap():
    block = minims(8, 20, 2, shape=(600, 1800))
    page = np.vstack([block, np.full((1000, 1800), 210, np.uint8), block])
    assert standard_script(page, find_layout(page)).written.mean() > 0.6


def test_a_minim_height_measured_by_hand_is_used():
    assert locate(measure_page(minims(), minim_height=21))[2] == 21 / 600


@pytest.mark.parametrize("height", [0, -3, 601, float("nan")])
def test_an_impossible_minim_height_is_refused(height):
    with pytest.raises(ChartadateError, match="between 2 pixels and the height of the image"):
        measure_page(minims(), height)


def test_traits_read_as_the_page_was_drawn():
    found = traits_of([measure_page(minims(height=28, pitch=70, width=8, slant=0.25))])
    assert found["Slant to the right (degrees)"] == pytest.approx(14, abs=2.5)
    assert found["Pen width (minim heights)"] == pytest.approx(8 / 28, abs=0.08)
    assert found["Line spacing (minim heights)"] == pytest.approx(2.5, rel=0.1)
    assert traits_of([measure_page(np.zeros((50, 50), np.uint8))]) == {}
