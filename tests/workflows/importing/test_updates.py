import pytest

from chartadate.access.roles import OPERATOR, Role
from chartadate.errors import NotAllowedError
from chartadate.formats.records import CharterRecord
from chartadate.store import charters
from chartadate.workflows.importing.imports import import_records
from tests.support.catalogues import held, notes, page_bytes, take, write_files
from tests.support.people import make_account

FIRST = "id,date,text,image,place,shelf\nA,1300,Omnibus,a.jpg,Oslo,x\nB,1310,Sciant,,Bergen,y\n"


@pytest.fixture
def again(collection, files):
    take(collection, write_files(files, {"c.csv": FIRST, "a.jpg": page_bytes()}) / "c.csv")
    return lambda text, **more: take(
        collection, write_files(files, {"d.csv": text}) / "d.csv", **more
    )


def revisions(collection):
    with collection.reading() as db:
        return [charter.revision for charter in charters.list_charters(db)]


def test_the_same_file_changes_nothing(collection, again):
    before = held(collection), revisions(collection)
    report = again(FIRST)
    assert (report.added, report.updated, report.unchanged) == (0, 0, 2)
    assert (held(collection), revisions(collection)) == before


def test_a_missing_column_leaves_its_field_alone(collection, again):
    expected = held(collection)
    expected["A"] |= {
        "date": "1305",
        "years": (1305, 1305),
        "metadata": {"shelf": "x", "seal": "z"},
    }
    report = again("id,date,seal\nA,1305,z")
    assert held(collection) == expected
    assert (report.updated, report.problems) == (1, [])


def test_an_empty_cell_empties_its_field_but_keeps_the_pages(collection, again):
    again("id,date,image,place,shelf\nA,,,,")
    charter = held(collection)["A"]
    assert (charter["years"], charter["place"], charter["metadata"]) == (None, "", {})
    assert (charter["text"], len(charter["pages"])) == ("Omnibus", 1)


def test_a_bad_row_leaves_its_charter_alone(collection, again):
    before = held(collection)
    assert again("id,date,text\nA,Easter,other").left_out == 1
    assert held(collection) == before


def test_peoples_work_is_never_overwritten(collection, again):
    with collection.writing() as db:
        db.execute("UPDATE texts SET crowd_text = 'Transcribed' WHERE charter_id = 1")
        db.execute(
            """UPDATE charters SET decided_date = '1400', decided_min = 1400, decided_max = 1400,
            decided_tradition = 'forgery' WHERE id = 1"""
        )
    report = again("id,date,text,tradition\nA,1299,Omnibus hoc,copy")
    charter = held(collection)["A"]
    assert (charter["text"], charter["years"]) == ("Transcribed", (1400, 1400))
    assert charter["tradition"] == "forgery"
    assert "volunteers' transcription still counts" in notes(report)[0]


def test_a_preview_reports_the_same_and_writes_nothing(collection, files, again):
    write_files(files, {"c.jpg": page_bytes(3)})
    text = "id,date,image\nA,1301,\nB,1310,\nC,1320,c.jpg\nD,never,"
    before, images = held(collection), sorted(collection.folder.glob("images/*/*"))
    preview = again(text, preview=True)
    assert (held(collection), sorted(collection.folder.glob("images/*/*"))) == (before, images)
    assert preview.summary == "1 added, 1 updated, 1 unchanged, 1 left out."
    assert preview == again(text)


def test_an_interrupted_import_keeps_its_batches_and_resumes(collection):
    records = [CharterRecord(f"C{number}", "1300", "Omnibus") for number in range(1000)]

    def failing():
        yield from records[:700]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_records(collection, OPERATOR, failing())
    kept = len(held(collection))
    report = import_records(collection, OPERATOR, records)
    assert 0 < kept <= 700
    assert (report.unchanged, report.added, len(held(collection))) == (kept, 1000 - kept, 1000)


def test_a_real_charter_is_not_the_practice_one_of_the_same_id(collection):
    import_records(collection, OPERATOR, [CharterRecord("A", "1300", "x")], practice=True)
    assert import_records(collection, OPERATOR, [CharterRecord("A", text="y")]).added == 1
    assert (held(collection)["A"]["text"], held(collection)["A"]["years"]) == ("y", None)


def test_only_archivists_import(collection):
    volunteer = make_account(collection, "Ann", Role.VOLUNTEER)
    with pytest.raises(NotAllowedError):
        import_records(collection, volunteer, [CharterRecord("A", text="x")])
    assert held(collection) == {}
