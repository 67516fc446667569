import numpy as np
import pytest

from chartadate.access.roles import OPERATOR
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.hands.samples import WHOLE_PAGE, Crop, Sample
from chartadate.store.charters import pages_of
from chartadate.workflows.hands import attribution
from chartadate.workflows.hands.comparing import Comparison
from chartadate.workflows.hands.index import current_index
from chartadate.workflows.importing.imports import import_records
from tests.support.scribes import import_scans, two_hands

A1, A2, A3, A4, B1, B2 = map(Sample, range(1, 7))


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


def names(collection):
    with collection.reading() as db:
        return attribution.known_hands(db).names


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


def test_a_region_of_the_whole_page_measures_as_the_page(scribes):
    region = draw(scribes, 1, WHOLE_PAGE)
    now = comparison(scribes)
    assert now.likeness(*now.measure([A1, region])).distance == pytest.approx(0, abs=1e-4)


def test_a_name_spreads_along_confirmed_matches_only(scribes):
    attribution.name_hand(scribes, OPERATOR, [A1], "  Ivar   the clerk ")
    attribution.judge_match(scribes, OPERATOR, A2, A1, True)
    attribution.judge_match(scribes, OPERATOR, A2, A3, True)
    attribution.judge_match(scribes, OPERATOR, A1, B1, False)
    assert names(scribes) == dict.fromkeys([A1, A2, A3], "Ivar the clerk")
    attribution.judge_match(scribes, OPERATOR, A1, A2, None)
    assert names(scribes) == {A1: "Ivar the clerk"}
    titles = [hand.title for hand in attribution.list_hands(scribes)]
    assert titles == ["Ivar the clerk", "Unnamed hand of a2"]
    with scribes.reading() as db:
        assert db.execute("SELECT count(*) FROM hand_verdicts").fetchone()[0] == 4


def test_a_palaeographers_name_outlasts_a_new_import(scribes):
    import_scans(scribes, ["a1", "a2"], hand="Catalogue", date="1300-1310")
    attribution.name_hand(scribes, OPERATOR, [A1], "Ivar")
    attribution.name_hand(scribes, OPERATOR, [A2], "")
    import_scans(scribes, ["a1", "a2", "a3"], hand="Revised")
    import_scans(scribes, ["b1", "b2"], hand="Unknown")
    assert names(scribes) == {A1: "Ivar", A3: "Revised"}
    assert attribution.list_hands(scribes)[0].dated == [("a1", 1300, 1310)]


def test_without_enough_known_hands_a_match_is_only_unusual(scribes):
    now = comparison(scribes)
    one, same, other = now.measure([A1, A2, B1])
    assert now.likeness(one, same).probability is None
    assert now.likeness(one, same).as_close < 0.3 < now.likeness(one, other).as_close


def test_known_hands_give_a_probability(practice_collection):
    now = comparison(practice_collection)
    samples = now.measure(list(now.known.names))
    chances = {True: [], False: []}
    for one in samples[:10]:
        for other in samples[10:]:
            same = one.specimen.charter.hand == other.specimen.charter.hand
            chances[same].append(now.likeness(one, other).probability)
    assert np.mean(chances[True]) > 0.7
    assert np.mean(chances[False]) < 0.05
