import threading
from contextlib import closing
from zipfile import ZipFile

import pytest

from chartadate.errors import ChartadateError
from chartadate.store.collection import Collection
from chartadate.store.settings import Setting
from chartadate.workflows.backup import back_up, restore_backup
from tests.support.contents import contents

LEFT, RIGHT = Setting("left", 0), Setting("right", 0)


@pytest.fixture
def backup(collection, tmp_path):
    back_up(collection, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_restored_collection_is_identical(practice_collection, tmp_path):
    back_up(practice_collection, tmp_path / "backup.zip")
    restore_backup(tmp_path / "backup.zip", tmp_path / "restored")
    rows, files = contents(tmp_path / "restored")
    assert (rows, files) == contents(practice_collection.folder)
    assert {path.parts[0] for path in files} == {"images", "models"}


def test_a_backup_is_of_one_moment_while_others_write(collection, tmp_path):
    stop, written = threading.Event(), threading.Event()

    def write_pairs():
        while not stop.is_set():
            with collection.writing() as db:
                LEFT.write(db, LEFT.read(db) + 1)
                RIGHT.write(db, LEFT.read(db))
            written.set()

    writer = threading.Thread(target=write_pairs)
    writer.start()
    try:
        written.wait()
        for number in range(5):
            back_up(collection, tmp_path / "backup.zip")
            restore_backup(tmp_path / "backup.zip", tmp_path / str(number))
            with closing(Collection(tmp_path / str(number))) as copy, copy.reading() as db:
                assert LEFT.read(db) == RIGHT.read(db) > 0
    finally:
        stop.set()
        writer.join()


def test_restore_overwrites_nothing_unasked(collection, backup):
    with collection.writing() as db:
        LEFT.write(db, 7)
    with pytest.raises(ChartadateError, match="already holds a collection"):
        restore_backup(backup, collection.folder)
    with pytest.raises(ChartadateError, match="holds other files"):
        restore_backup(backup, backup.parent, replace=True)
    with pytest.raises(ChartadateError, match="in use"):
        restore_backup(backup, collection.folder, replace=True)
    collection.close()
    aside = restore_backup(backup, collection.folder, replace=True)
    assert contents(aside)[0]["settings"] == [("left", "7")]
    assert contents(collection.folder)[0]["settings"] == []


@pytest.mark.parametrize("fault", ["cut short", "path outside", "no database"])
def test_a_bad_backup_is_refused_and_leaves_nothing(backup, tmp_path, fault):
    if fault == "cut short":
        backup.write_bytes(backup.read_bytes()[:-200])
    elif fault == "path outside":
        with ZipFile(backup, "a") as archive:
            archive.writestr("images/../../outside", "x")
    else:
        with ZipFile(backup, "w") as archive:
            archive.writestr("collection.sqlite", "not a database" * 100)
    with pytest.raises(ChartadateError, match=r"backup\.zip cannot be restored"):
        restore_backup(backup, tmp_path / "place" / "restored")
    assert not list((tmp_path / "place").iterdir())
