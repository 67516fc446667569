"""A whole collection in one ZIP file, and back."""

import re
import shutil
import sqlite3
import tempfile
import time
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from chartadate.errors import ChartadateError
from chartadate.progress import Progress, silent
from chartadate.store.collection import DATABASE_NAME, Collection
from chartadate.store.files import (
    check_snapshot,
    files_named_in,
    flush,
    image_path,
    is_in_use,
    model_folder,
    replacing,
    take_snapshot,
)

_MEMBER = re.compile(rf"{re.escape(DATABASE_NAME)}|(images|models)(/\w[\w. -]*)+")


def back_up(collection: Collection, target: Path, progress: Progress = silent) -> None:
    """Write the collection as it is now, while the portal goes on running."""
    with replacing(target) as scratch, tempfile.TemporaryDirectory(dir=scratch.parent) as beside:
        progress(0, "Copying the database")
        snapshot = Path(beside) / DATABASE_NAME
        take_snapshot(collection, snapshot)
        # Images and models never change once the database names them.
        image_hashes, model_ids = files_named_in(snapshot)
        models = [sorted(model_folder(collection, model_id).rglob("*")) for model_id in model_ids]
        if not all(models):
            raise ChartadateError("A training replaced a model meanwhile. Run the backup again.")
        files = [path for paths in models for path in paths if not path.is_dir()]
        files += [image_path(collection, image_hash) for image_hash in image_hashes]
        scratch.touch(mode=0o600)  # it holds the password hashes
        with ZipFile(scratch, "w", ZIP_STORED, strict_timestamps=False) as archive:
            archive.write(snapshot, DATABASE_NAME, ZIP_DEFLATED, compresslevel=1)
            for index, path in enumerate(files):
                progress(0.3 + 0.7 * index / len(files), "Copying the models and images")
                archive.write(path, path.relative_to(collection.folder).as_posix())


def restore_backup(
    source: Path, folder: Path, *, replace: bool = False, progress: Progress = silent
) -> Path | None:
    """Unpack a backup as the collection in `folder`. Returns where a replaced one was moved."""
    folder = folder.resolve()
    occupied = folder.exists() and any(folder.iterdir())
    if occupied:
        _check_replaceable(folder, asked=replace)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".restoring-", dir=folder.parent) as beside:
        unpacked = Path(beside) / "collection"
        try:
            _unpack(source, unpacked, progress)
            check_snapshot(unpacked / DATABASE_NAME)
        except (BadZipFile, zlib.error, EOFError, sqlite3.DatabaseError, ChartadateError) as error:
            raise ChartadateError(f"{source} cannot be restored. {error}") from error
        aside = None
        if occupied:
            aside = folder.rename(f"{folder}-replaced-{time.strftime('%Y%m%d-%H%M%S')}")
        elif folder.exists():
            folder.rmdir()
        unpacked.rename(folder)
    return aside


def _check_replaceable(folder: Path, *, asked: bool) -> None:
    database = folder / DATABASE_NAME
    if not database.exists():
        raise ChartadateError(f"{folder} holds other files. Name a new folder with --collection.")
    if not asked:
        raise ChartadateError(
            f"{folder} already holds a collection. Name a new folder with --collection, "
            "or add --replace to move that collection aside."
        )
    if is_in_use(database):
        raise ChartadateError(f"The collection in {folder} is in use. Stop the portal first.")


def _unpack(source: Path, folder: Path, progress: Progress) -> None:
    with ZipFile(source) as archive:
        members = archive.infolist()
        names = archive.namelist()
        if DATABASE_NAME not in names or not all(map(_MEMBER.fullmatch, names)):
            raise ChartadateError("It is not a backup made by 'chartadate backup'.")
        size = sum(member.file_size for member in members)
        if size > shutil.disk_usage(folder.parent).free:
            raise ChartadateError(f"It needs {size / 1e6:,.0f} MB, more than the disk has free.")
        for index, member in enumerate(members):
            progress(index / len(members), "Unpacking the backup")
            flush(Path(archive.extract(member, folder)))
