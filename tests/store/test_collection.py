import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.store import charters
from chartadate.store.collection import Collection
from chartadate.store.settings import Setting
from chartadate.workflows.importing.imports import import_records

COUNTER = Setting("counter", 0)


def test_a_failed_write_leaves_nothing(collection):
    with pytest.raises(KeyError), collection.writing() as db:
        COUNTER.write(db, 1)
        raise KeyError
    with collection.reading() as db:
        assert COUNTER.read(db) == 0


def test_readers_cannot_write(collection):
    with pytest.raises(sqlite3.OperationalError, match="readonly"), collection.reading() as db:
        COUNTER.write(db, 1)


def test_writers_on_two_connections_lose_no_update(collection):
    other = Collection(collection.folder)

    def add_one(index):
        with (collection, other)[index % 2].writing() as db:
            COUNTER.write(db, COUNTER.read(db) + 1)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add_one, range(60)))
    other.close()
    with collection.reading() as db:
        assert COUNTER.read(db) == 60


def test_a_collection_from_a_newer_release_is_refused_untouched(collection):
    with collection.writing() as db:
        db.execute("INSERT INTO _sqlite_migrations VALUES (NULL, 'chartadate', 'seals', '')")
    collection.close()
    before = {path: path.read_bytes() for path in collection.folder.iterdir()}
    with pytest.raises(ChartadateError, match="newer release"):
        Collection(collection.folder)
    assert {path: path.read_bytes() for path in collection.folder.iterdir()} == before


def test_too_old_an_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    with pytest.raises(ChartadateError, match=r"needs SQLite 3\.37"):
        Collection(tmp_path)
    assert not list(tmp_path.iterdir())


def test_practice_charters_leave_when_a_real_one_arrives(collection):
    import_records(collection, OPERATOR, [CharterRecord("1", text="made up")], practice=True)
    with collection.reading() as db:
        assert charters.is_practice(db)
    import_records(collection, OPERATOR, [CharterRecord("1", text="real")])
    with collection.reading() as db:
        assert not charters.is_practice(db)
        assert list(charters.texts_of(db).values()) == ["real"]
        assert not charters.find_charter(db, "1").practice
