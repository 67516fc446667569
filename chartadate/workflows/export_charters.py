"""Writing the charters themselves: as a table, TEI, plain text, or a ZIP with their images."""

import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from sqlite_utils import Database

from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError
from chartadate.formats.exported import EstimatedDate, ExportedCharter, catalogue_table
from chartadate.formats.records import CONTRIBUTORS, PRACTICE_MARK
from chartadate.formats.tables import WRITERS, Table, write_table
from chartadate.progress import Progress, stage
from chartadate.store import charters, exports
from chartadate.store.collection import Collection
from chartadate.store.files import image_path
from chartadate.store.runs import Run, current_run
from chartadate.store.transcriptions import contributors

CHARTERS_AT_ONCE = 500
ENDING_OF_KIND = {"JPEG": "jpg", "MPO": "jpg", "JPEG2000": "jp2", "TIFF": "tif"}


def write_charters(
    collection: Collection, path: Path, progress: Progress, *, download: bool
) -> None:
    """A file for `download` leaves this computer, so it does not say where the images lie."""
    ending = path.suffix.lower()

    def locate(image_hash: str) -> str:
        if download:
            return f"images/{image_hash}"
        image = image_path(collection, image_hash)
        with suppress(ValueError):  # Windows has no relative path to another drive
            image = Path(os.path.relpath(image, path.parent.resolve()))
        return image.as_posix()

    if ending == ".xml":
        from chartadate.workflows.estimates import refresh_estimates

        refresh_estimates(collection, progress=stage(progress, 0, 0.1))
    with collection.reading() as db:
        if ending == ".xml":
            from chartadate.formats.tei_export import write_tei

            if not exports.active_ids(db):
                raise ChartadateError("There are no charters yet, and a TEI corpus needs one.")
            estimated = _charters(db, locate, stage(progress, 0.1, 1), exports.estimated_years(db))
            write_tei(estimated, path, _method(current_run(db)))
        elif ending == ".txt":
            from chartadate.formats.plain_text import write_texts

            write_texts(_charters(db, locate, progress, {}), path)
        elif ending == ".zip":
            _write_zip(collection, db, path, progress)
        else:
            write_table(_catalogue(db, locate, progress), path)


def _catalogue(db: Database, locate: Callable[[str], str], progress: Progress) -> Table:
    names = [CONTRIBUTORS, *(name for name in exports.metadata_names(db) if name != CONTRIBUTORS)]
    marks = [PRACTICE_MARK] if charters.is_practice(db) else []
    return catalogue_table(_charters(db, locate, progress, {}), names + marks)


def _charters(
    db: Database,
    locate: Callable[[str], str],
    progress: Progress,
    estimates: dict[int, tuple[int, int, int]],
) -> Iterator[ExportedCharter]:
    ids, volunteers = exports.active_ids(db), contributors(db)
    for start in range(0, len(ids), CHARTERS_AT_ONCE):
        progress(start / len(ids), "Writing the charters")
        batch = ids[start : start + CHARTERS_AT_ONCE]
        texts, pages = charters.texts_of(db, batch), charters.pages_of(db, batch)
        all_metadata = charters.metadata_of(db, batch)
        for charter in charters.list_charters(db, batch):
            metadata = all_metadata.get(charter.id, {})
            if names := volunteers.get(charter.id):
                earlier = filter(None, metadata.get(CONTRIBUTORS, "").split("; "))
                metadata[CONTRIBUTORS] = "; ".join(dict.fromkeys([*earlier, *names]))
            if charter.practice:
                metadata[PRACTICE_MARK] = "yes"
            estimate = estimates.get(charter.id)
            yield ExportedCharter(
                charter.reference,
                charter.date,
                charter.years,
                texts[charter.id],
                [(locate(page.image_hash), page.name) for page in pages.get(charter.id, ())],
                charter.language,
                charter.place,
                charter.hand,
                charter.group,
                charter.tradition,
                metadata,
                EstimatedDate(estimate[0], YearRange(*estimate[1:])) if estimate else None,
            )


def _write_zip(collection: Collection, db: Database, path: Path, progress: Progress) -> None:
    from chartadate.formats.images import decoding

    members: dict[str, str] = {}

    def locate(image_hash: str) -> str:
        with decoding(image_path(collection, image_hash)) as image:
            kind = str(image.format)
        members[image_hash] = f"images/{image_hash}.{ENDING_OF_KIND.get(kind, kind.lower())}"
        return members[image_hash]

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        with archive.open("charters.csv", "w", force_zip64=True) as member:
            WRITERS["csv"](_catalogue(db, locate, stage(progress, 0, 0.2)), member)
        for done, (image_hash, name) in enumerate(members.items()):
            progress(0.2 + 0.8 * done / len(members), "Packing the images")
            archive.write(image_path(collection, image_hash), name, zipfile.ZIP_STORED)


def _method(run: Run | None) -> str:
    if run is None:
        return ""
    return (
        "Each origDate of type 'estimate' was computed by chartadate from the charter's script "
        "and language, with Gaussian-process experts (recipe "
        f"'{run.recipe}', trained on {run.report.trained_count:,} dated charters on "
        f"{date.fromtimestamp(run.started_at)}), joined with any volunteers' guesses and "
        "archivist's bounds. It gives the posterior median and the central 90% interval. "
        "A dated charter's estimate was made without its own date."
    )
