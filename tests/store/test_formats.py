"""A collection stored by any release opens, whole, in this one."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.dates.ranges import YearRange
from chartadate.formats.images import open_image
from chartadate.store.charters import find_charter, pages_of
from chartadate.store.collection import Collection
from chartadate.store.files import image_path
from chartadate.workflows.archive.decisions import decision_log
from chartadate.workflows.dating.estimates import stored_estimates
from chartadate.workflows.dating.training import train_collection
from tests.store.make_format import FORMATS, TYPED
from tests.support import desks
from tests.support.contents import contents
from tests.support.people import make_account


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
