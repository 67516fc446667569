"""A whole collection in one ZIP file, and back."""

import hashlib
import re
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from chartadate.batches import batched
from chartadate.errors import ChartadateError
from chartadate.progress import Progress, silent, stage
from chartadate.store import files
from chartadate.store.collection import DATABASE_NAME, Collection
from chartadate.store.files import check_snapshot, flush, image_path, is_in_use, model_folder
from chartadate.store.scratch import PREFIX, scratch_folder

_MEMBER = re.compile(rf"{re.escape(DATABASE_NAME)}|(images|models)(/\w[\w. -]*)+")
_BAD_ZIP = BadZipFile, zlib.error, EOFError
IMAGES_AT_ONCE = 64


def back_up(collection: Collection, target: Path, progress: Progress = silent) -> list[str]:
    """Write the collection as it is now, while the portal runs. Returns what is wrong with it."""
    faults = []
    with scratch_folder(target.parent) as scratch:
        progress(0, "Copying the database")
        snapshot, packed = scratch / DATABASE_NAME, scratch / "backup.zip"
        files.take_snapshot(collection, snapshot)
        # Images and models never change once the database names them.
        shown, model_ids = files.files_named_in(snapshot)
        packed.touch(mode=0o600)  # it holds the password hashes
        with ZipFile(packed, "w", ZIP_STORED, strict_timestamps=False) as archive:
            archive.write(snapshot, DATABASE_NAME, ZIP_DEFLATED, compresslevel=1)
            snapshot.unlink()
            for model_id in model_ids:
                if not _pack_model(collection, model_id, archive):
                    faults.append(f"Model {model_id} is missing. If it is in use, train again.")
            # Also those that no page shows: an unfinished download, for one, counts on them.
            images = sorted(files.stored_images(collection).union(shown))
            lost = list(_pack_images(collection, images, archive, stage(progress, 0.3, 1)))
            rescued = _rescue(collection, lost, target, archive) if lost else set()
        flush(packed)
        packed.replace(target)
    return faults + [_fault(collection, image, image in rescued) for image in lost]


def _member(collection: Collection, path: Path) -> str:
    return path.relative_to(collection.folder).as_posix()


def _pack_model(collection: Collection, model_id: int, archive: ZipFile) -> bool:
    paths = sorted(model_folder(collection, model_id).glob("[!.]*"))
    try:
        for path in paths:
            archive.write(path, _member(collection, path))
    except FileNotFoundError:  # a training has pruned it meanwhile
        return False
    return bool(paths)


def _pack_images(
    collection: Collection, images: list[str], archive: ZipFile, progress: Progress
) -> Iterator[str]:
    """Pack the sound ones and yield the others. A thread checks them a little ahead."""
    done = 0
    with ThreadPoolExecutor(1) as checker:
        for batch in batched(images, IMAGES_AT_ONCE):
            progress(done / len(images), "Copying the images")
            checks = checker.map(partial(files.is_sound, collection), batch)
            for image, sound in zip(batch, checks, strict=True):
                if sound:
                    path = image_path(collection, image)
                    archive.write(path, _member(collection, path))
                else:
                    yield image
            done += len(batch)


def _rescue(collection: Collection, lost: list[str], replaced: Path, archive: ZipFile) -> set[str]:
    """The backup that is about to be replaced may hold the last sound copy of an image."""
    rescued = set()
    with suppress(FileNotFoundError, BadZipFile), ZipFile(replaced) as earlier:
        for image in lost:
            with suppress(KeyError, *_BAD_ZIP):
                content = earlier.read(name := _member(collection, image_path(collection, image)))
                if hashlib.sha256(content).hexdigest() == image:
                    archive.writestr(name, content)
                    rescued.add(image)
    return rescued


def _fault(collection: Collection, image: str, rescued: bool) -> str:
    path = image_path(collection, image)
    state = "damaged" if path.exists() else "missing"
    fate = "the earlier backup's copy is kept" if rescued else "is left out"
    if charters := ", ".join(collection.read(files.charters_showing, image)):
        return f"A photograph of {charters} is {state}, and {fate}. Import it again to repair it."
    return f"{path}, which no charter shows at present, is {state}, and {fate}."


def restore_backup(
    source: Path, folder: Path, *, replace: bool = False, progress: Progress = silent
) -> Path | None:
    """Unpack a backup as the collection in `folder`. Returns where a replaced one was moved.

    The folder itself stays, since it may be a mount point, or stand in one that is not ours.
    """
    folder = folder.resolve()
    if present := _entries(folder):
        _check_replaceable(folder, asked=replace)
    with ExitStack() as on_failure:
        if not folder.exists():
            folder.mkdir(parents=True)
            on_failure.callback(folder.rmdir)
        with scratch_folder(folder) as unpacked:
            try:
                _unpack(source, unpacked, progress)
                check_snapshot(unpacked / DATABASE_NAME)
                files.forget_lost_downloads(unpacked / DATABASE_NAME)
            except (*_BAD_ZIP, sqlite3.DatabaseError, ChartadateError) as error:
                raise ChartadateError(f"{source} cannot be restored. {error}") from error
            on_failure.pop_all()
            aside = _move_aside(folder) if present else None
            # The database comes last, so that the collection appears whole.
            for entry in reversed(_entries(unpacked)):
                entry.rename(folder / entry.name)
    return aside


def _entries(folder: Path) -> list[Path]:
    """What a folder holds, with the database first. A new disk's `lost+found` does not count."""
    found = [path for path in folder.glob("*") if not path.name.startswith((PREFIX, "lost+found"))]
    return sorted(found, key=lambda path: path.name != DATABASE_NAME)


def _move_aside(folder: Path) -> Path:
    """To a folder beside this one, or within it where that would be another disk or user's."""
    name = f"{folder.name}-replaced-{time.strftime('%Y%m%d-%H%M%S')}"
    database, *others = _entries(folder)

    def begin(aside: Path) -> Path:
        aside.mkdir(folder.stat().st_mode)
        try:
            database.rename(aside / DATABASE_NAME)
        except OSError:
            aside.rmdir()
            raise
        return aside

    try:
        aside = begin(folder.parent / name)
    except OSError:
        aside = begin(folder / name)
    for entry in others:
        entry.rename(aside / entry.name)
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
        if size > shutil.disk_usage(folder).free:
            raise ChartadateError(f"It needs {size / 1e6:,.0f} MB, more than the disk has free.")
        for index, member in enumerate(members):
            progress(index / len(members), "Unpacking the backup")
            flush(Path(archive.extract(member, folder)))
