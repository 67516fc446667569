"""The desk's work in a collection of the first format."""

import shutil
import sqlite3
from contextlib import closing

from chartadate.access.roles import Role
from chartadate.store.collection import Collection
from chartadate.workflows.desk.texts import complete_blocks
from chartadate.workflows.exporting.charters import contributors
from chartadate.workflows.people.own_account import set_credited
from tests.store.make_format import FORMATS, TYPED
from tests.support.desks import text_of
from tests.support.people import make_account


def test_those_who_joined_earlier_are_named_only_once_they_agree(tmp_path):
    shutil.unpack_archive(FORMATS / "1.zip", tmp_path)
    with closing(Collection(tmp_path)) as opened:
        assert opened.read(contributors) == {}
        set_credited(opened, make_account(opened, "Volunteer", Role.VOLUNTEER), True)
        assert list(opened.read(contributors).values()) == [["Volunteer"]]


def test_blocked_work_that_stayed_in_use_leaves(tmp_path):
    shutil.unpack_archive(FORMATS / "1.zip", tmp_path)
    with closing(sqlite3.connect(tmp_path / "collection.sqlite")) as db, db:
        db.execute("UPDATE accounts SET blocked = 1 WHERE name = 'Volunteer'")
    with closing(Collection(tmp_path)) as opened:
        assert text_of(opened, "transcribed") == TYPED
        complete_blocks(opened)
        assert text_of(opened, "transcribed") == ""
