"""Commands on mount points, and on disks that are full or read-only."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

from chartadate.access.roles import OPERATOR
from chartadate.formats.records import CharterRecord
from chartadate.store.failures import DISK_FULL
from chartadate.workflows import jobs
from chartadate.workflows.backup import back_up
from chartadate.workflows.dating import training
from chartadate.workflows.importing.imports import import_records
from tests.store.make_format import FORMATS, TYPED
from tests.support.disks import with_mounts

pytestmark = pytest.mark.slow

READ_ONLY = "mount --bind {0} {0}; mount -o remount,ro,bind {0}"


def column(path, name):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row[name] for row in csv.DictReader(file)}


def test_restore_into_a_mount_point(texts, tmp_path):
    back_up(texts, tmp_path / "backup.zip")
    result = with_mounts(
        tmp_path,
        """mkdir disk; mount -t tmpfs tmpfs disk; mkdir disk/lost+found
        chartadate restore backup.zip --collection disk
        chartadate restore backup.zip --collection disk --replace
        chartadate export charters new.csv --collection disk
        chartadate export charters old.csv --collection disk/disk-replaced-*""",
    )
    assert result.returncode == 0, result.stderr
    assert [len(column(tmp_path / name, "text")) for name in ("new.csv", "old.csv")] == [75, 75]


def test_a_read_only_collection_of_the_first_format_is_exported_but_not_changed(tmp_path):
    shutil.unpack_archive(FORMATS / "1.zip", tmp_path / "old")
    result = with_mounts(
        tmp_path,
        f"""{READ_ONLY.format("old")}; mkdir temp; export CHARTADATE_COLLECTION=old TMPDIR=$PWD/temp
        chartadate export charters charters.csv
        chartadate export estimates estimates.csv
        chartadate export neighbours neighbours.csv
        chartadate backup backup.zip
        chartadate user block Volunteer || chartadate train || chartadate serve""",
    )
    assert result.stderr.count("is read-only") == 3, result.stderr
    assert column(tmp_path / "charters.csv", "text")["transcribed"] == TYPED
    assert len(column(tmp_path / "estimates.csv", "estimate")) == 17
    assert not list((tmp_path / "temp").glob(".chartadate*"))


def test_a_read_only_export_has_the_latest_work_and_its_estimates(texts, records, tmp_path):
    training.train_collection(texts, OPERATOR)
    import_records(texts, OPERATOR, [CharterRecord("late", text=records[0].text)])
    # Still open, so the new charter is only in the log; a copy may lack the log's index.
    shutil.copytree(texts.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm"))
    for name in ("collection", "copy"):
        export = f"chartadate export estimates {name}.csv --collection {name}"
        result = with_mounts(tmp_path, f"{READ_ONLY.format(name)}; {export}")
        assert result.returncode == 0, result.stderr
        assert column(tmp_path / f"{name}.csv", "estimate")["late"].isdecimal()


@pytest.mark.parametrize(
    "command", ["backup full/a.zip", "export charters full/a.csv", "export charters full/a.xml"]
)
def test_a_command_says_that_the_disk_is_full(texts, tmp_path, command):
    result = with_mounts(
        tmp_path,
        f"""mkdir full; mount -t tmpfs -o size=8k tmpfs full
        chartadate --collection collection {command} || ls -A full""",
    )
    assert (result.stderr.splitlines()[-1], result.stdout) == (f"Error: {DISK_FULL}", "")


def test_a_job_says_that_the_disk_is_full(collection, run, monkeypatch):
    def fill(*_, **__):
        np.zeros(100_000).tofile("/dev/full")

    if not Path("/dev/full").exists():
        pytest.skip("this system has no full device")
    monkeypatch.setattr(training, "train_job", fill)
    assert DISK_FULL in run("train").output
    assert jobs.latest_job(collection, "train").error == DISK_FULL
