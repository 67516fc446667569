from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from chartadate.access.roles import OPERATOR
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.hands.likeness import Likeness
from chartadate.hands.samples import WHOLE_PAGE, Crop, Sample
from chartadate.store.charters import list_charters, pages_of
from chartadate.workflows.hands import attribution
from chartadate.workflows.hands.comparing import Comparison, measure_upload
from chartadate.workflows.hands.conflicts import Reach
from chartadate.workflows.hands.index import current_index
from chartadate.workflows.importing.imports import import_records, import_sources
from tests.support.contents import contents
from tests.support.scribes import as_file, import_scans, scan, two_hands

A1, A2 = Sample(1), Sample(2)


@pytest.fixture
def scribes(collection):
    import_scans(collection)
    return collection


def comparison(collection):
    return Comparison(collection, current_index(collection))


def found(collection, sample, count):
    now = comparison(collection)
    return [one.specimen.title for one in now.find(now.measure([sample])[0], count)]


def draw(collection, charter_id, box):
    with collection.reading() as db:
        page = pages_of(db, [charter_id])[charter_id][0]
    return attribution.add_region(collection, OPERATOR, charter_id, Crop(page.image_hash, box))


def test_each_half_of_a_page_finds_its_own_hand(scribes):
    import_records(scribes, OPERATOR, [CharterRecord("both", images=(two_hands("a7", "c8"),))])
    upper, lower = draw(scribes, 13, (0, 0, 1, 0.5)), draw(scribes, 13, (0, 0.5, 1, 0.5))
    assert sorted(found(scribes, upper, 4)) == ["a1", "a2", "a3", "a4"]
    assert sorted(found(scribes, lower, 4)) == ["c1", "c2", "c3", "c4"]
    assert sorted(found(scribes, A1, 4)) == ["a2", "a3", "a4", "both, region 1"]
    attribution.remove_region(scribes, OPERATOR, upper)
    assert "both, region 1" not in found(scribes, A1, 20)
    assert "both, region 2" in found(scribes, Sample(9), 4)


def test_a_region_without_writing_finds_nothing(scribes):
    assert found(scribes, draw(scribes, 1, (0, 0, 0.045, 0.2)), 5) == []
    with pytest.raises(ChartadateError, match="too small"):
        draw(scribes, 1, (0.5, 0.5, 0.01, 0.01))
    for box in ((0.5, 0, 0.6, 1), (-0.1, 0, 0.5, 1), (0, 0, float("nan"), 1)):
        with pytest.raises(ChartadateError, match="within the page"):
            draw(scribes, 1, box)


def test_a_corrected_minim_height_counts_everywhere_until_taken_back(scribes):
    def measure():
        now = comparison(scribes)
        [one] = now.measure([A1])
        return one, now.paper_measures(one)

    automatic, paper = measure()
    attribution.correct_minim_height(scribes, OPERATOR, A1, 2 * automatic.specimen.minim_height)
    corrected, corrected_paper = measure()
    assert corrected.corrected
    assert corrected.specimen.minim_height == pytest.approx(2 * automatic.specimen.minim_height)
    assert corrected_paper.picture.shape[1] == pytest.approx(paper.picture.shape[1] / 2, rel=0.1)
    assert not np.allclose(corrected.vector, automatic.vector, atol=0.01)
    attribution.correct_minim_height(scribes, OPERATOR, A1, None)
    np.testing.assert_array_equal(measure()[0].vector, automatic.vector)
    with pytest.raises(ChartadateError, match="must be between"):
        attribution.correct_minim_height(scribes, OPERATOR, A1, 0)


def test_a_height_that_makes_a_page_illegible_can_be_taken_back(scribes):
    attribution.correct_minim_height(scribes, OPERATOR, A1, 300)
    [one] = comparison(scribes).measure([A1])
    assert (one.vector, one.corrected) == (None, True)
    assert one.specimen.minim_height == pytest.approx(300)
    assert sorted(found(scribes, A2, 2)) == ["a3", "a4"]


def test_a_region_of_the_whole_page_measures_as_the_page(scribes):
    region = draw(scribes, 1, WHOLE_PAGE)
    now = comparison(scribes)
    whole, drawn = now.measure([A1, region])
    assert whole.distance(drawn) == pytest.approx(0, abs=1e-4)


def test_the_words_tell_generated_scribes_apart_whatever_they_are_named(scribes):
    def words():
        now = comparison(scribes)
        one, same, other = now.measure([A1, A2, Sample(9)])
        return now.likeness(one, same), now.likeness(one, other)

    assert words() == (Likeness.LIKELY, Likeness.UNLIKELY)
    attribution.name_hand(scribes, OPERATOR, [A1, Sample(9)], "Ivar")
    assert words() == (Likeness.LIKELY, Likeness.UNLIKELY)


@pytest.mark.parametrize(("other", "words"), [("a2", Likeness.POSSIBLE), ("c1", Likeness.UNLIKELY)])
def test_two_pages_alone_get_words_though_they_are_always_opposites(collection, other, words):
    import_scans(collection, ["a1", other])
    now = comparison(collection)
    assert now.too_small
    assert now.likeness(*now.measure([A1, A2])) is words


def test_two_regions_get_words_unless_they_are_scraps(scribes):
    regions = [draw(scribes, key, (0, 0, 1, 0.6)) for key in (1, 2, 9)]
    regions.append(draw(scribes, 3, (0.2, 0.2, 0.2, 0.2)))
    now = comparison(scribes)
    one, same, other, scrap = now.measure(regions)
    assert now.likeness(one, same) is Likeness.LIKELY
    assert now.likeness(one, other) is Likeness.UNLIKELY
    assert now.likeness(one, scrap) is Likeness.TOO_LITTLE_WRITING


def test_an_upload_finds_its_hand_and_leaves_nothing_behind(scribes):
    now, before = comparison(scribes), contents(scribes.folder)
    _, pages = measure_upload(scribes, OPERATOR, "mine.png", scan("b7"))
    query = now.place(pages)
    matches = now.find(query, 4)
    assert sorted(one.specimen.title for one in matches) == ["b1", "b2", "b3", "b4"]
    assert now.likeness(query, matches[0]) is Likeness.LIKELY
    assert contents(scribes.folder) == before
    blank = as_file(Image.new("L", (600, 400), 220))
    for content, cause in ((b"words", "is corrupt"), (blank, "the page is blank")):
        with pytest.raises(ChartadateError, match=f"mine.png .*{cause}"):
            measure_upload(scribes, OPERATOR, "mine.png", content)


@pytest.mark.parametrize("folders", [["two-hands"], ["two-hands", "book-hands"]])
def test_the_words_hold_on_two_real_hands_that_nobody_has_named(collection, shared_data, folders):
    sources = [str(shared_data / folder / "charters.csv") for folder in folders]
    import_sources(collection, OPERATOR, sources[:1])
    cartulary = [Sample(one.id) for one in collection.read(list_charters)]
    attribution.name_hand(collection, OPERATOR, cartulary, "", Reach.WHOLE_HANDS)
    for source in sources[1:]:
        import_sources(collection, OPERATOR, [source])
    now, words = comparison(collection), {True: [], False: []}
    for one, other in combinations(now.measure(cartulary), 2):
        same = one.specimen.charter.hand == other.specimen.charter.hand
        words[same].append(now.likeness(one, other))
    assert np.mean([one in (Likeness.LIKELY, Likeness.POSSIBLE) for one in words[True]]) >= 0.8
    assert np.mean([one is Likeness.LIKELY for one in words[False]]) <= 0.05
    assert np.mean([one is Likeness.UNLIKELY for one in words[False]]) > 0.5
