import zipfile

import pytest

from chartadate.access.roles import OPERATOR, Role
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.workflows.archive.withdrawing import restore, withdrawn_charters
from chartadate.workflows.backup import back_up
from chartadate.workflows.importing.history import change_table, past_imports, undo_import
from chartadate.workflows.importing.imports import import_records, photograph_counts
from chartadate.workflows.overview import overview
from tests.support import desks
from tests.support.catalogues import held, notes, page_bytes, take, write_files
from tests.support.people import make_account

FIRST = "id,date,text,image,place,shelf\nA,1300,Omnibus,a.jpg,Oslo,x\nB,1310,Sciant,,Bergen,y\n"


@pytest.fixture
def again(collection, files):
    pictures = {"a.jpg": page_bytes(1), "b.jpg": page_bytes(2)}
    take(collection, write_files(files, {"c.csv": FIRST, **pictures}) / "c.csv")
    return lambda text, **more: take(
        collection, write_files(files, {"d.csv": text}) / "d.csv", **more
    )


def test_an_import_is_recorded_with_its_empty_cells_and_undone(collection, again):
    before = held(collection)
    report = again("id,date,image,place,shelf\nA,1300,b.jpg,,\nC,1320,,,")
    assert change_table(collection, OPERATOR, report.number).rows == [
        ["A", "place", "Oslo", ""],
        ["A", "shelf", "x", ""],
        ["A", "pages", "a.jpg", "b.jpg"],
        ["C", "charter", "", "added"],
    ]
    assert report.emptied == 2
    assert undo_import(collection, OPERATOR).summary == report.summary
    assert held(collection) == before
    assert [bool(each.undone_at) for each in past_imports(collection, OPERATOR)] == [True, False]


def test_a_preview_is_not_recorded_and_an_idle_import_is(collection, again):
    before = held(collection)
    again("id,date\nA,1301", preview=True)
    again(FIRST)
    assert undo_import(collection, OPERATOR).number == 2
    assert held(collection) == before


def test_an_earlier_import_is_undone_unless_a_later_one_built_on_it(collection, again):
    again("id,date\nA,1301")
    again("id,date\nB,1311")
    with pytest.raises(ChartadateError, match="First undo import 3, then 2"):
        undo_import(collection, OPERATOR, 1)
    undo_import(collection, OPERATOR, 2)
    assert [charter["date"] for charter in held(collection).values()] == ["1300", "1311"]


def test_an_undone_import_frees_its_ids_and_leaves_nothing_in_them(
    collection, other_collection, files, again
):
    undo_import(collection, OPERATOR)
    assert (overview(collection).empty, withdrawn_charters(collection, OPERATOR)) == (True, [])
    assert again("id,date,text\nA,1500,Another charter").added == 1
    take(other_collection, files / "d.csv")
    assert held(collection) == held(other_collection)


def test_work_on_an_undone_import_is_kept_for_its_own_charter(collection):
    desks.stock(collection, "A")
    desks.transcribe(collection, make_account(collection, "Ann"), "A", "Typed by Ann")
    undo_import(collection, OPERATOR)
    assert held(collection) == {}
    another = CharterRecord("A", images=(page_bytes(),))
    assert import_records(collection, OPERATOR, [another]).left_out == 1
    desks.stock(collection, "A")
    assert desks.text_of(collection, "A") == "Typed by Ann"

    undo_import(collection, OPERATOR)
    assert [each.reference for each in withdrawn_charters(collection, OPERATOR)] == ["A"]
    restore(collection, OPERATOR, ["A"])
    assert desks.text_of(collection, "A") == "Typed by Ann"


def test_the_practice_set_returns_with_the_first_import_undone(collection):
    import_records(collection, OPERATOR, [CharterRecord("P", text="x")], practice=True)
    import_records(collection, OPERATOR, [CharterRecord("A", text="y")])
    undo_import(collection, OPERATOR)
    assert (list(held(collection)), overview(collection).practice) == (["P"], True)
    with pytest.raises(ChartadateError, match="no import to undo"):
        undo_import(collection, OPERATOR)


def test_an_import_that_is_undone_midway_stops(collection):
    def records():
        for number in range(1000):
            if number == 500:
                undo_import(collection, make_account(collection, "Ragna", Role.ARCHIVIST))
            yield CharterRecord(f"C{number}", text="Omnibus")

    with pytest.raises(ChartadateError, match="undone this import"):
        import_records(collection, OPERATOR, records())
    assert held(collection) == {}


def test_photographs_that_arrived_later_are_undone_too(collection, files, again, archive, run):
    before = held(collection)
    address = archive.add_manifest("a", 2)
    write_files(files, {"web.csv": f"id,image\nA,{address}\nC,{address}"})
    run("import", files / "web.csv")
    assert len(held(collection)["A"]["pages"]) == 2
    undo_import(collection, OPERATOR)
    assert held(collection) == before
    assert not any(photograph_counts(collection).values())


def test_a_backup_holds_the_images_that_an_undoing_needs(collection, files, again):
    [replaced] = held(collection)["A"]["hashes"]
    again("id,date,image\nA,1300,b.jpg")
    back_up(collection, files / "backup.zip")
    with zipfile.ZipFile(files / "backup.zip") as backup:
        assert backup.read(f"images/{replaced[:2]}/{replaced}") == page_bytes(1)


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:500]),
    "emptied": lambda path: path.write_bytes(b""),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
}


def stored_images(collection):
    return {path: path.read_bytes() for path in collection.folder.glob("images/*/*")}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("kind", ["JPEG", "PDF"])
def test_importing_again_mends_a_stored_image(collection, files, damage, kind):
    take(collection, write_files(files, {f"a.{kind}": page_bytes(1, kind)}))
    sound = stored_images(collection)
    DAMAGE[damage](*sound)
    damaged = stored_images(collection)
    take(collection, files, preview=True)
    assert stored_images(collection) == damaged
    assert "mends it" in notes(take(collection, files))[0]
    assert stored_images(collection) == sound
    assert take(collection, files).problems == []


@pytest.mark.parametrize("damage", DAMAGE)
def test_importing_again_fetches_a_damaged_photograph(collection, archive, run, damage):
    run("import", address := archive.add_manifest("a"))
    sound = stored_images(collection)
    DAMAGE[damage](*sound)
    assert run("import", address).exit_code == 0
    assert stored_images(collection) == sound
