import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import data

from chartadate.formats.images import read_grey
from chartadate.hands.measures import stokes_measures
from chartadate.image.facts import page_problem, page_quality
from chartadate.image.features import (
    LONGEST_SIDE,
    edge_overlay,
    measure_page,
    measure_page_as_paper,
)
from chartadate.image.sameness import same_pages
from tests.support.sheets import measured, real_pages, rescanned, written


@pytest.mark.parametrize("measure", [measure_page, measure_page_as_paper])
def test_blank_and_written_pages_are_told_apart(measure):
    shaded = np.linspace(150, 230, 500) + np.random.default_rng(0).normal(0, 2, (400, 500))
    assert page_problem(measure(shaded.astype(np.uint8))) == "the page is blank"
    assert page_problem(measure(written(0))) == ""


@pytest.mark.parametrize(
    "name",
    ["astronaut", "brick", "camera", "chelsea", "coffee", "coins", "grass", "moon", "rocket"],
)
def test_a_photograph_of_something_else_is_not_handwriting(name):
    picture = getattr(data, name)()
    features = measure_page(picture if picture.ndim == 2 else picture[..., 1])
    assert page_problem(features)
    assert page_quality(features) == 0


def test_faded_ink_is_still_handwriting_but_of_lower_quality():
    faded = measure_page((200 + written(0) * 0.12).astype(np.uint8))
    assert 0 < page_quality(faded) < 0.7 * page_quality(measured(0))


def test_quality_falls_with_resolution_and_with_the_amount_of_writing():
    for poorer in (rescanned(written(0), 0.25), written(0)[60:240, :700]):
        assert 0 < page_quality(measure_page(poorer)) < 0.9 * page_quality(measured(0))


def test_a_negative_measures_as_its_positive():
    np.testing.assert_array_equal(measure_page(255 - written(0))["letters"], measured(0)["letters"])


@settings(max_examples=40)
@given(
    height=st.sampled_from([1, 2, 5, 17, 90, 700]),
    width=st.sampled_from([1, 2, 5, 17, 90, 700]),
    blur=st.sampled_from([0.1, 2, 9]),
    contrast=st.sampled_from([0, 3, 60, 10_000]),
)
def test_no_picture_breaks_a_measure(height, width, blur, contrast):
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(height, width)), (0, 0), blur)
    grey = (128 + contrast * noise).clip(0, 255).astype(np.uint8)
    for features in (
        measure_page(grey),
        measure_page_as_paper(grey),
        stokes_measures(grey).measures,
    ):
        assert all(np.isfinite(array).all() for array in features.values())
    assert edge_overlay(grey).shape == (height, width, 3)
    assert page_problem(measure_page(grey))


def test_copies_of_one_photograph_are_duplicates_and_pages_in_one_hand_are_not():
    trimmed = ((written(1)[20:, :-40] / 255) ** 0.7 * 255).astype(np.uint8)
    blank = np.full((300, 300), 200, np.uint8)
    pages = [measured(scribe, text) for scribe in range(2) for text in range(3)]
    pages += map(measure_page, [rescanned(written(0), 0.6), trimmed, blank, blank])
    assert same_pages(pages) == [(0, 6), (3, 7)]
    assert same_pages(pages[:1]) == same_pages([]) == []


def test_no_real_charter_is_refused(shared_data):
    problems = {
        row["id"]: page_problem(features)
        for name in ("dated-pages", "book-hands", "two-hands", "portuguese-charters")
        for row, features in real_pages(shared_data / name)
    }
    for path in (shared_data / "formats").rglob("*.jp*g"):
        problems[path] = page_problem(measure_page(read_grey(path, LONGEST_SIDE)))
    assert {name: problem for name, problem in problems.items() if problem} == {}


def test_a_real_seal_alone_is_not_handwriting(shared_data):
    grey = read_grey(next((shared_data / "formats/alto/ad-des-yvelines-45h8-8").glob("*.jpg")))
    assert page_problem(measure_page(grey[int(0.57 * len(grey)) :]))


def test_a_real_photograph_is_a_duplicate_of_its_smaller_copy_only(shared_data):
    rows, pages = zip(*real_pages(shared_data / "portuguese-charters"), strict=True)
    full = measure_page(read_grey(shared_data / "formats/full-size/moreira_1460.jpg", LONGEST_SIDE))
    [(copy, _)] = same_pages([*pages, full])
    assert "moreira" in rows[copy]["id"]
    assert same_pages([page for _, page in real_pages(shared_data / "book-hands")]) == []
