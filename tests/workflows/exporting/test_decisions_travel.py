"""An export carries people's work to another collection, and never undoes it in its own."""

import pytest

from chartadate.access.roles import OPERATOR, Role
from chartadate.dates.ranges import YearRange
from chartadate.formats.records import CharterRecord
from chartadate.hands.samples import Sample
from chartadate.store.charters import find_charter
from chartadate.workflows.archive import decisions
from chartadate.workflows.exporting.exports import export
from chartadate.workflows.hands.attribution import known_hands, name_hand
from chartadate.workflows.importing.history import undo_import
from chartadate.workflows.importing.imports import import_records
from tests.support import desks
from tests.support.catalogues import held, left_out, notes, take, write_files
from tests.support.people import make_account

ENDINGS = ["csv", "xlsx", "json", "xml", "zip"]
RECORDS = [
    *(desks.photographed(name, "1300") for name in ("corrected", "confirmed", "undone", "copy")),
    desks.photographed("accepted"),
    desks.photographed("dated", hand="Scribe B"),
]


def decide(collection, function, reference, *arguments):
    return function(collection, OPERATOR, collection.read(find_charter, reference), *arguments)


def exported(collection, path):
    export(collection, OPERATOR, "charters", path)
    return path


def standing(collection):
    log = decisions.decision_log(collection, OPERATOR)
    return sorted((d.reference, decisions.summary(d), d.note) for d in log if d.in_force)


@pytest.fixture
def decided(collection):
    desks.stock(collection, *RECORDS)
    decide(collection, decisions.correct_date, "corrected", "1318x1321", 'By its "seal".\nCf. 12')
    decide(collection, decisions.confirm_date, "corrected")
    decide(collection, decisions.confirm_date, "confirmed", "Checked")
    decide(collection, decisions.correct_date, "undone", "undated")
    decide(collection, decisions.mark_tradition, "copy", "copy")
    decide(collection, decisions.accept_estimate, "accepted", YearRange(1372, None))
    decide(collection, decisions.set_bound, "accepted", "after 1319", "King Magnus")
    decide(collection, decisions.correct_date, "dated", "1400")
    for reference, name in ("copy", "Scribe A"), ("dated", ""):
        name_hand(collection, OPERATOR, [Sample(desks.id_of(collection, reference))], name)
    return collection


@pytest.mark.parametrize("ending", ENDINGS)
def test_decisions_and_hands_move_with_the_collection(decided, other_collection, files, ending):
    path = exported(decided, files / f"out.{ending}")
    assert take(other_collection, path).problems == []
    assert standing(other_collection) == standing(decided)
    assert len(standing(decided)) == 8
    assert other_collection.read(known_hands).names == {Sample(4): "Scribe A"}
    for collection in (decided, other_collection):
        report = take(collection, path)
        assert (report.unchanged, report.problems) == (6, [])

    import_records(other_collection, OPERATOR, RECORDS)
    assert standing(other_collection) == standing(decided)
    assert held(other_collection)["corrected"]["years"] == (1318, 1321)


def test_moved_decisions_leave_with_their_import_and_come_again(decided, other_collection, files):
    import_records(other_collection, OPERATOR, RECORDS)
    first, path = held(other_collection), exported(decided, files / "out.zip")
    take(other_collection, path)
    undo_import(other_collection, OPERATOR)
    assert (held(other_collection), standing(other_collection)) == (first, [])
    take(other_collection, path)
    assert standing(other_collection) == standing(decided)


def test_a_later_export_brings_later_decisions_but_overrules_none(decided, other_collection, files):
    take(other_collection, exported(decided, files / "first.csv"))
    decide(decided, decisions.correct_date, "dated", "1410")
    decide(decided, decisions.set_bound, "accepted", "after 1330")
    decide(other_collection, decisions.set_bound, "accepted", "after 1340")
    report = take(other_collection, exported(decided, files / "second.csv"))
    assert held(other_collection)["dated"]["date"] == "1410"
    assert other_collection.read(find_charter, "accepted").bound == YearRange(1340, None)
    assert "overtaken the export's bound" in notes(report)[0]


@pytest.mark.parametrize("ending", [*ENDINGS, "txt"])
def test_what_was_undone_does_not_come_back(decided, other_collection, files, ending):
    path = exported(decided, files / f"out.{ending}")
    for decision in decisions.decision_log(decided, OPERATOR):
        decisions.undo(decided, OPERATOR, decision.id)
    assert take(decided, path).unchanged == 6
    import_records(other_collection, OPERATOR, RECORDS)
    assert (held(decided), standing(decided)) == (held(other_collection), [])


def test_nor_from_an_export_of_the_first_release_but_a_catalogue_may_say_so(collection, files):
    import_records(collection, OPERATOR, [CharterRecord("A", "1300", "Omnibus")])
    decisions.undo(collection, OPERATOR, decide(collection, decisions.correct_date, "A", "1350"))
    write_files(files, {"old.csv": "id,date,image_names\nA,1350,", "new.csv": "id,date\nA,1350"})
    assert "overtaken" in notes(take(collection, files / "old.csv"))[0]
    assert held(collection)["A"]["date"] == "1300"
    take(collection, files / "new.csv")
    assert held(collection)["A"]["date"] == "1350"


@pytest.mark.parametrize("ending", [*ENDINGS, "txt"])
def test_superseded_texts_do_not_come_back(collection, files, ending):
    desks.stock(collection, "A", needed=3)
    paths = []
    for name, text in (
        ("Ann", "tu Odo dedi terram"),
        ("Bo", "ego Otto dedi terram"),
        ("Cy", "ego Odo dedi pratum"),
    ):
        desks.transcribe(collection, make_account(collection, name), "A", text)
        paths.append(exported(collection, files / f"{name}.{ending}"))
    assert desks.text_of(collection, "A") == "ego Odo dedi terram"
    desks.approve(collection, make_account(collection, "Ragna", Role.ARCHIVIST), "A", "Approved")
    for path in paths:
        report = take(collection, path)
        assert (report.unchanged, "overtaken the export's text" in notes(report)[0]) == (1, True)


def test_an_export_can_be_edited_like_any_catalogue(decided, files):
    path = exported(decided, files / "out.csv")
    path.write_text(path.read_text("utf-8").replace('"copy","1300"', '"copy","1305"'), "utf-8")
    assert take(decided, path).updated == 1
    assert held(decided)["copy"]["date"] == "1305"


def test_a_damaged_decision_is_reported_and_a_namesake_column_is_none(collection, files):
    tables = {
        "ours.csv": "id,text,image_names,known_bound\nA,a,,Easter",
        "theirs.csv": "id,date,text,catalogue_date\nB,1300,b,1987",
    }
    [problem] = left_out(take(collection, write_files(files, tables)))
    assert "row 2, charter A: A decision cannot be read" in problem
    assert held(collection)["B"]["metadata"] == {"catalogue_date (other)": "1987"}
    assert standing(collection) == []
