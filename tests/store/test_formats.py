"""A collection stored by any release opens, whole, in this one."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from chartadate.access.roles import OPERATOR, VISITOR
from chartadate.dates.ranges import YearRange
from chartadate.formats.images import open_image
from chartadate.formats.records import CharterRecord
from chartadate.store.charters import find_charter, pages_of
from chartadate.store.collection import Collection
from chartadate.store.files import image_path
from chartadate.text.phrases import parse_query
from chartadate.workflows.archive.decisions import decision_log
from chartadate.workflows.archive.search import Search, find_charters
from chartadate.workflows.archive.withdrawing import restore, withdraw
from chartadate.workflows.dating.estimates import stored_estimates
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.importing.history import past_imports, undo_import
from chartadate.workflows.importing.imports import import_records
from tests.store.make_format import FORMATS, TYPED
from tests.support import desks
from tests.support.catalogues import held
from tests.support.contents import contents
from tests.support.people import make_account, publish


@pytest.fixture(params=["1"])
def folder(request, tmp_path):
    shutil.unpack_archive(FORMATS / f"{request.param}.zip", tmp_path / "released")
    return tmp_path / "released"


def schema(folder):
    with closing(sqlite3.connect(folder / "collection.sqlite")) as db:
        return dict(db.execute("SELECT name, sql FROM sqlite_master"))


def test_it_reaches_the_schema_of_a_new_collection(folder, collection):
    Collection(folder).close()
    assert schema(folder) == schema(collection.folder)


def test_it_keeps_everybodys_work_and_trains_again(folder):
    _, files = contents(folder)
    with closing(Collection(folder)) as opened:
        assert contents(folder)[1] == files
        with opened.reading() as db:
            assert find_charter(db, "G1").years == YearRange(1318, 1321)
            pages = [page for own in pages_of(db).values() for page in own]
        assert [open_image(image_path(opened, p.image_hash)).width for p in pages] == [480, 480]
        assert [decision.note for decision in decision_log(opened, OPERATOR)] == ["By its seal."]
        assert desks.text_of(opened, "transcribed") == TYPED
        unfinished = desks.task_at(opened, make_account(opened, "Volunteer"), "in draft")
        assert desks.draft_of(opened, unfinished).text == "In"

        estimates = {charter.reference: found for charter, found in stored_estimates(opened)}
        assert len(estimates) == 17
        assert 1150 < estimates["G5"].posterior.median < 1510
        assert [guess.years for guess in estimates["transcribed"].guesses] == [
            YearRange(1300, 1350)
        ]
        assert train_collection(opened, OPERATOR).report.trained_count == 12


def as_released(folder, script):
    with closing(sqlite3.connect(folder / "collection.sqlite")) as db:
        db.executescript(script)


def test_its_charters_can_be_imported_over_and_withdrawn_and_come_back(folder):
    with closing(Collection(folder)) as opened:
        first = held(opened)
        assert (len(first), past_imports(opened, OPERATOR)) == (17, [])
        import_records(opened, OPERATOR, [CharterRecord("G2", place="Ås"), CharterRecord("new")])
        withdraw(opened, OPERATOR, ["transcribed"])
        assert held(opened).keys() ^ first.keys() == {"new", "transcribed"}
        undo_import(opened, OPERATOR)
        restore(opened, OPERATOR, ["transcribed"])
        assert held(opened) == first


def test_its_confirmations_hold_their_dates_unless_they_had_lapsed(folder):
    as_released(
        folder,
        """UPDATE charters SET catalogue_date = '1300', catalogue_min = 1300, catalogue_max = 1300;
        INSERT INTO decisions
            (charter_id, kind, value, previous, year_min, year_max, note, revision, decided_at)
        VALUES (2, 'confirm', '1300', '', 1300, 1300, '', 0, 0),
            (3, 'confirm', '1250', '', 1250, 1250, '', 0, 0)""",
    )
    with closing(Collection(folder)) as opened:
        assert [held(opened)[name]["date"] for name in ("G2", "G3")] == ["1300", "1300"]
        import_records(opened, OPERATOR, [CharterRecord(name, "1301") for name in ("G2", "G3")])
        assert [held(opened)[name]["date"] for name in ("G2", "G3")] == ["1300", "1301"]


def test_its_other_columns_become_private_and_its_texts_are_still_found(folder):
    as_released(
        folder,
        """REPLACE INTO metadata VALUES (2, '{"note": "insured"}');
        REPLACE INTO search_words VALUES (2, ' g2 insured ', '');
        INSERT INTO search_index (rowid, details, wording) VALUES (2, 'insured', '');
        DELETE FROM search_backlog""",
    )
    with closing(Collection(folder)) as opened:
        publish(opened)

        def found(actor, query):
            return find_charters(opened, actor, Search(terms=parse_query(query)))

        assert (found(OPERATOR, "insured"), found(VISITOR, "insured")) == ([2], [])
        assert desks.id_of(opened, "transcribed") in found(VISITOR, "futuri")
