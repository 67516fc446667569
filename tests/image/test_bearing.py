import numpy as np
import pytest

from chartadate.formats.images import read_grey
from chartadate.image.facts import facts_of, locate, page_problem
from chartadate.image.features import LONGEST_SIDE, measure_page, measure_page_as_paper
from tests.support.sheets import measured, real_pages, written


@pytest.mark.parametrize("measure", [measure_page, measure_page_as_paper])
@pytest.mark.parametrize("turns", [1, 3])
def test_a_sideways_page_measures_as_the_upright_one(measure, turns):
    for scribe in range(3):
        upright, lying = measure(written(scribe)), measure(np.rot90(written(scribe), turns))
        assert page_problem(lying) == ""
        assert (facts_of(upright).turns, facts_of(lying).turns) == (0, turns)
        for name in upright.keys() - {"facts"}:
            np.testing.assert_array_equal(lying[name], upright[name])


@pytest.mark.parametrize("turns", [1, 3])
def test_its_writing_is_located_in_the_page_as_it_lies(turns):
    page = np.pad(written(0), ((0, 500), (0, 900)), constant_values=int(np.median(written(0))))
    x, y, minim = locate(measure_page(page))
    spot = np.zeros(page.shape, bool)
    spot[int(y * page.shape[0]), int(x * page.shape[1])] = True
    lying = np.rot90(page, turns)
    [(row, column)] = np.argwhere(np.rot90(spot, turns))
    found = np.multiply(locate(measure_page(lying)), (lying.shape[1], len(lying), len(lying)))
    assert found == pytest.approx((column, row, minim * len(page)), abs=1.01)


def test_a_minim_height_set_by_hand_leaves_the_turn_alone():
    height = facts_of(measured(0)).minim_height * 1.5
    facts = facts_of(measure_page(np.rot90(written(0)), height))
    assert (facts.turns, facts.minim_height) == (1, height)


@pytest.mark.parametrize("name", ["dated-pages", "book-hands", "two-hands", "portuguese-charters"])
def test_real_pages_are_turned_if_they_lie_on_their_side(shared_data, name):
    pages = real_pages(shared_data / name)
    assert {facts_of(features).turns for _, features in pages} == {0}
    for number, (row, _) in enumerate(pages[::9]):
        turns = (1, 3)[number % 2]
        grey = np.rot90(read_grey(shared_data / name / row["image"], LONGEST_SIDE), turns)
        assert facts_of(measure_page(grey)).turns == turns
