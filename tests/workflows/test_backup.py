import shutil
import signal
import subprocess
import sys
import threading
from contextlib import closing
from zipfile import ZipFile

import pytest

from chartadate.errors import ChartadateError
from chartadate.store.charters import pages_of
from chartadate.store.collection import Collection
from chartadate.store.files import image_path, is_sound, model_folder, save_image
from chartadate.store.importing import web_images
from chartadate.store.importing.catalogue import SavedImage
from chartadate.store.settings import Setting
from chartadate.workflows.backup import back_up, restore_backup
from tests.support.contents import contents
from tests.support.desks import id_of, stock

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


def test_a_deleted_model_does_not_stop_a_backup(practice_collection, tmp_path):
    shutil.rmtree(model_folder(practice_collection, 1))
    (fault,) = back_up(practice_collection, tmp_path / "backup.zip")
    assert fault.startswith("Model 1 is missing")
    restore_backup(tmp_path / "backup.zip", tmp_path / "restored")
    assert contents(tmp_path / "restored") == contents(practice_collection.folder)


@pytest.mark.parametrize("earlier", [False, True], ids=["first", "replacing a sound one"])
def test_lost_images_are_named_by_their_charters(collection, run, tmp_path, earlier):
    stock(collection, "Cut", "Gone", "Sound")
    images = [pages[0].image_hash for pages in collection.read(pages_of).values()]
    if earlier:
        back_up(collection, tmp_path / "backup.zip")
    cut, gone, _ = (image_path(collection, image) for image in images)
    cut.write_bytes(cut.read_bytes()[:-100])
    gone.unlink()
    result = run("backup", tmp_path / "backup.zip", "--replace")
    assert result.exit_code == 0
    assert "A photograph of Cut is damaged" in result.stderr
    assert "A photograph of Gone is missing" in result.stderr
    restore_backup(tmp_path / "backup.zip", tmp_path / "restored")
    with closing(Collection(tmp_path / "restored")) as copy:
        assert [is_sound(copy, image) for image in images] == [earlier, earlier, True]
        assert image_path(copy, images[0]).exists() == earlier


def test_a_restored_download_trusts_only_images_that_are_there(collection, tmp_path):
    stock(collection, "A")
    key = id_of(collection, "A")
    images = {name: save_image(collection, name.encode()) for name in ("kept", "lost")}
    with collection.writing() as db:
        for name, image in images.items():
            web_images.note_download(db, key, name, [SavedImage(image, 1, 1, False)])
    image_path(collection, images["lost"]).unlink()
    back_up(collection, tmp_path / "backup.zip")
    restore_backup(tmp_path / "backup.zip", tmp_path / "restored")
    with closing(Collection(tmp_path / "restored")) as copy:
        assert list(copy.read(web_images.downloaded, key)) == ["kept"]
        assert is_sound(copy, images["kept"])


PAUSING_BACKUP = """
import sys
from chartadate.cli import main
from chartadate.store import files
files.files_named_in = lambda path: (print(flush=True), sys.stdin.read())
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_backup_leaves_no_copy_for_long(collection, files, how):
    command = [sys.executable, "-c", PAUSING_BACKUP, "backup", files / "killed.zip"]
    command += ["--collection", collection.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        back_up(collection, files / "next.zip")
        assert list(files.rglob("*.sqlite")), "the copy of a backup that still runs was removed"
        process.send_signal(how)
        process.wait()
    if how == signal.SIGKILL:
        back_up(collection, files / "next.zip")
    assert [path.name for path in files.iterdir()] == ["next.zip"]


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
