from contextlib import suppress
from random import Random

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.errors import ChartadateError
from chartadate.hands.samples import Crop, Sample
from chartadate.store.charters import pages_of
from chartadate.workflows.hands import attribution
from chartadate.workflows.hands.conflicts import HandConflictError, Reach
from tests.support.scribes import REFERENCES, import_scans

A1, A2, A3, A4, B1, B2 = SAMPLES = [Sample(key) for key in range(1, 7)]


class Palaeographer:
    def __init__(self, collection):
        self.collection = collection

    def judge(self, *arguments):
        attribution.judge_match(self.collection, OPERATOR, *arguments)

    def name(self, *arguments):
        attribution.name_hand(self.collection, OPERATOR, *arguments)

    @property
    def known(self):
        return self.collection.read(attribution.known_hands)

    def is_asked(self, action, *arguments):
        """The answers on offer. Nothing may have been saved."""
        before = self.known
        with pytest.raises(HandConflictError) as asked:
            action(*arguments)
        assert self.known == before
        return asked.value.answers


@pytest.fixture
def she(collection):
    import_scans(collection, REFERENCES[:6])
    return Palaeographer(collection)


@pytest.mark.parametrize("named_first", [True, False])
@pytest.mark.parametrize("verdict", [False, None])
def test_a_name_comes_and_goes_with_the_match(she, named_first, verdict):
    if named_first:
        she.name([A1], "  Ivar   the clerk ")
    she.judge(A2, A1, True)
    she.judge(A2, A3, True)
    she.judge(A1, B1, False)
    she.name([A1], "Ivar the clerk")
    assert she.known.names == dict.fromkeys([A1, A2, A3], "Ivar the clerk")
    she.name([A3, A2, A1], "Ivar")
    she.judge(A1, A2, verdict)
    assert she.known.names == {A1: "Ivar"}
    titles = [hand.title for hand in attribution.list_hands(she.collection)]
    assert titles == ["Ivar", "Unnamed hand of a2"]
    with she.collection.reading() as db:
        assert db.execute("SELECT count(*) FROM hand_verdicts").fetchone()[0] == 4


def test_a_palaeographers_name_outlasts_a_new_import(she):
    import_scans(she.collection, ["a1", "a2"], hand="Catalogue", date="1300-1310")
    she.name([A1], "Ivar", Reach.THESE)
    she.name([A2], "")
    import_scans(she.collection, ["a1", "a2", "a3"], hand="Revised")
    import_scans(she.collection, ["b1", "b2"], hand="Unknown")
    assert she.known.names == {A1: "Ivar", A3: "Revised"}
    assert attribution.list_hands(she.collection)[0].dated == [("a1", 1300, 1310)]


def test_joining_two_named_hands_asks_for_the_name(she):
    she.name([A1], "Ivar")
    she.name([B1, B2], "Jon")
    she.judge(A1, A2, True)
    answers = she.is_asked(she.judge, A2, B1, True)
    assert list(answers) == ["Call them all “Ivar”", "Call them all “Jon”"]
    she.judge(A2, B1, True, answers["Call them all “Ivar”"])
    assert she.known.names == dict.fromkeys([A1, A2, B1, B2], "Ivar")


@pytest.mark.parametrize(("leaving", "staying"), [("a1", [A2, A3]), ("a2", [A1, A3])])
def test_parting_two_samples_of_one_hand_asks_which_leaves(she, leaving, staying):
    she.name([A1], "Ivar")
    for pair in ((A1, A2), (A2, A3), (A1, A3)):
        she.judge(*pair, True)
    she.judge(A1, A2, False, she.is_asked(she.judge, A1, A2, False)[f"{leaving} leaves"])
    assert she.known.names == dict.fromkeys(staying, "Ivar")
    assert she.known.verdicts == {(A1, A2): False, tuple(staying): True}


@pytest.mark.parametrize(
    ("reach", "names"),
    [
        (Reach.UNNAMED, {A1: "Ivar", A2: "Ivar", A3: "Jon"}),
        (Reach.THESE, {A1: "Jon", A2: "Ivar", A3: "Jon"}),
        (Reach.WHOLE_HANDS, {A1: "Jon", A2: "Jon", A3: "Jon"}),
    ],
)
def test_naming_a_cluster_asks_about_those_who_have_a_name(she, reach, names):
    she.name([A1], "Ivar")
    she.judge(A1, A2, True)
    assert reach in she.is_asked(she.name, [A1, A3], "Jon").values()
    she.name([A1, A3], "Jon", reach)
    assert she.known.names == names


def test_an_earlier_rejection_is_not_overridden(she):
    she.judge(A1, A2, False)
    she.judge(A2, A3, True)
    before = she.known
    for action in (lambda: she.judge(A1, A3, True), lambda: she.name([A1, A3], "Ivar")):
        with pytest.raises(ChartadateError, match="a1 and a2 were judged to be in different"):
            action()
    assert she.known == before


def test_names_that_an_import_sets_at_odds_are_kept_and_listed(she):
    for pair in ((A1, A2), (A2, A3), (A3, A4)):
        she.judge(*pair, True)
    import_scans(she.collection, ["a1"], hand="Ivar")
    import_scans(she.collection, ["a4"], hand="Jon")
    she.name([A1, A2], "Knut")
    assert she.known.names == {A1: "Knut", A2: "Knut", A3: "Jon", A4: "Jon"}
    [(one, other, same)] = attribution.disputed_matches(she.collection)
    assert (one.title, other.title, same) == ("a2", "a3", True)


def test_a_hand_keeps_the_name_that_a_removed_region_gave_it(she):
    [page] = she.collection.read(pages_of, [1])[1]
    region = attribution.add_region(she.collection, OPERATOR, 1, Crop(page.image_hash))
    she.name([region], "Ivar")
    she.judge(region, A2, True)
    attribution.remove_region(she.collection, OPERATOR, region)
    assert she.known.names == {A2: "Ivar"}


def test_no_run_of_verdicts_and_names_leaves_them_at_odds(she):
    random, asked = Random(0), 0
    for _ in range(400):
        some = random.sample(SAMPLES, 3)
        action, *arguments = random.choice(
            [
                (she.judge, *some[:2], random.choice([True, True, False, None, None, None])),
                (
                    she.name,
                    some[: random.randint(1, 3)],
                    random.choice(["Ivar", "Jon", "Knut", ""]),
                ),
            ]
        )
        with suppress(ChartadateError):
            try:
                action(*arguments)
            except HandConflictError as conflict:
                asked += 1
                action(*arguments, random.choice(list(conflict.answers.values())))
        assert she.known.disputed() == set()
    assert asked > 30
