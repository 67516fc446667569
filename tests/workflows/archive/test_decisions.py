import pytest

from chartadate.access.roles import OPERATOR, Role
from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.formats.records import CharterRecord
from chartadate.store.archive.decisions import settling_decisions
from chartadate.store.charters import find_charter
from chartadate.store.dating.estimates import estimate_rows
from chartadate.workflows.archive import decisions
from chartadate.workflows.importing.imports import import_records
from tests.support.people import make_account

RECORDS = [CharterRecord("dated", "1253", "Item ick"), CharterRecord("undated", "", "Sciant omnes")]


@pytest.fixture
def archivist(collection):
    import_records(collection, OPERATOR, RECORDS)
    return make_account(collection, "Ragna", Role.ARCHIVIST)


@pytest.fixture
def now(collection):
    def read(reference="dated"):
        with collection.reading() as db:
            return find_charter(db, reference)

    return read


def settled(collection):
    with collection.reading() as db:
        return [decisions.summary(d) for each in settling_decisions(db).values() for d in each]


def test_a_correction_is_logged_survives_an_import_and_can_be_undone(collection, archivist, now):
    before = now()
    decision = decisions.correct_date(collection, archivist, before, " 1523 ", "anno xxiij")
    decisions.mark_tradition(collection, archivist, now(), "copy")
    import_records(collection, OPERATOR, [CharterRecord("dated", "1254", "Item ick")])
    assert (now().date, now().years, now().tradition) == ("1523", YearRange(1523, 1523), "copy")
    assert now().revision > before.revision

    decisions.undo(collection, archivist, decision)
    assert (now().date, now().tradition) == ("1254", "copy")
    entry = decisions.decision_log(collection, archivist)[-1]
    assert decisions.summary(entry) == "Date corrected from 1253 to 1523"
    assert (entry.note, entry.author, entry.undone_by) == ("anno xxiij", "Ragna", "Ragna")
    with pytest.raises(ChartadateError, match="already been undone"):
        decisions.undo(collection, archivist, decision)


def test_decisions_can_be_undone_in_any_order(collection, archivist, now):
    made = [
        decisions.correct_date(collection, archivist, now(), d) for d in ("1300", "1400", "1500")
    ]
    for position, date in (1, "1500"), (2, "1300"), (0, "1253"):
        decisions.undo(collection, archivist, made[position])
        assert now().date == date


def test_a_date_can_be_withdrawn_but_not_by_an_empty_field(collection, archivist, now):
    with pytest.raises(ChartadateError, match="type the right date"):
        decisions.correct_date(collection, archivist, now(), " ")
    with pytest.raises(ChartadateError, match="long ago"):
        decisions.correct_date(collection, archivist, now(), "long ago")
    assert decisions.decision_log(collection, archivist) == []
    decisions.correct_date(collection, archivist, now(), "undated")
    assert now().years is None
    assert settled(collection) == []


def test_a_confirmed_date_outlasts_a_revised_catalogue(collection, archivist, now):
    confirmation = decisions.confirm_date(collection, archivist, now())
    with pytest.raises(ChartadateError, match="already recorded"):
        decisions.confirm_date(collection, archivist, now())
    assert import_records(collection, OPERATOR, RECORDS[:1]).problems == []
    report = import_records(collection, OPERATOR, [CharterRecord("dated", "1353", "Item ick")])
    assert "archivist's decision still counts" in report.problems[0].cause
    assert (now().date, settled(collection)) == ("1253", ["Date confirmed as 1253"])
    decisions.undo(collection, archivist, confirmation)
    assert now().years == YearRange(1353, 1353)


def in_force(collection):
    log = decisions.decision_log(collection, OPERATOR)
    return [decisions.summary(decision) for decision in log if decision.in_force]


def test_a_confirmation_yields_to_a_correction(collection, archivist, now):
    decisions.confirm_date(collection, archivist, now())
    decisions.correct_date(collection, archivist, now(), "1523")
    assert in_force(collection) == ["Date corrected from 1253 to 1523"]


def test_a_confirmed_correction_falls_with_the_correction(collection, archivist, now):
    correction = decisions.correct_date(collection, archivist, now(), "1523")
    decisions.confirm_date(collection, archivist, now())
    decisions.undo(collection, archivist, correction)
    assert (now().date, in_force(collection)) == ("1253", [])


@pytest.mark.parametrize(
    ("accepted", "bound", "stands"),
    [
        ((1372, 1391), "1300-1400", True),
        ((1372, 1391), "not before 1372", True),
        ((1372, 1391), "after 1400", False),
        ((1372, 1391), "before 1380", False),
        ((None, 1250), "after 1100", True),
        ((None, 1250), "after 1300", False),
        ((1500, None), "before 1400", False),
    ],
)
def test_a_bound_reopens_the_estimate_that_it_contradicts(
    collection, archivist, now, accepted, bound, stands
):
    decisions.accept_estimate(collection, archivist, now("undated"), YearRange(*accepted))
    decision = decisions.set_bound(collection, archivist, now("undated"), bound)
    assert len(settled(collection)) == len(in_force(collection)) - 1 == stands
    decisions.undo(collection, archivist, decision)
    assert len(settled(collection)) == 1


def test_an_accepted_estimate_is_no_date_and_yields_to_one(collection, archivist, now):
    decisions.accept_estimate(collection, archivist, now("undated"), YearRange(1372, 1391))
    assert now("undated").years is None
    with collection.reading() as db:
        accepted = {row[0]: row[-2] for row in estimate_rows(db) if row[-2]}
        assert accepted == {"undated": "1372–1391"}
    decisions.correct_date(collection, archivist, now("undated"), "1380")
    assert settled(collection) == ["Dated 1380"]
    with pytest.raises(ChartadateError, match="has a date"):
        decisions.accept_estimate(collection, archivist, now(), YearRange(1372, 1391))


def test_a_bound_can_be_lifted_and_the_lifting_undone(collection, archivist, now):
    decisions.set_bound(collection, archivist, now(), "not before 1319")
    lifting = decisions.set_bound(collection, archivist, now(), "")
    assert now().bound is None
    decisions.undo(collection, archivist, lifting)
    assert now().bound == YearRange(1319, None)


def test_two_archivists_do_not_overwrite_each_other(collection, archivist, now):
    seen_by_both = now()
    decisions.correct_date(collection, archivist, seen_by_both, "1523")
    with pytest.raises(ChartadateError, match="Somebody changed"):
        decisions.correct_date(collection, OPERATOR, seen_by_both, "1353")
    assert now().date == "1523"


def test_only_a_charter_with_an_image_can_be_sent_back(collection, archivist, now):
    with pytest.raises(ChartadateError, match="no image"):
        decisions.send_back(collection, archivist, now())


def test_volunteers_decide_nothing(collection, archivist, now):
    volunteer = make_account(collection, "Åse")
    decision = decisions.confirm_date(collection, archivist, now())
    for act, *arguments in [
        (decisions.confirm_date, now()),
        (decisions.correct_date, now(), "nonsense"),
        (decisions.mark_tradition, now(), "copy"),
        (decisions.accept_estimate, now("undated"), YearRange(1300, 1310)),
        (decisions.set_bound, now(), "1300-1400"),
        (decisions.send_back, now()),
        (decisions.undo, decision),
        (decisions.decision_table,),
    ]:
        with pytest.raises(NotAllowedError):
            act(collection, volunteer, *arguments)
