"""Writing the charters themselves: as a table, TEI, plain text, or a ZIP with their images."""

import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from sqlite3 import Connection

from chartadate.batches import slices
from chartadate.crowd.versions import makers
from chartadate.dates.ranges import YearEstimate
from chartadate.errors import ChartadateError
from chartadate.formats.decisions import DECISION_COLUMNS
from chartadate.formats.plain_text import write_texts
from chartadate.formats.records import CONTRIBUTORS, PRACTICE_MARK, CharterRecord, ImageFile
from chartadate.formats.tables.catalogue import as_details, catalogue_table
from chartadate.formats.tables.table import WRITERS, Table, write_table
from chartadate.formats.xml.tei_export import write_tei
from chartadate.progress import Progress, stage
from chartadate.store import charters
from chartadate.store.collection import Collection
from chartadate.store.dating.estimates import estimated_years
from chartadate.store.dating.models import StoredModel, current_model
from chartadate.store.desk.transcriptions import versions_by_charter
from chartadate.store.files import image_path
from chartadate.store.people.accounts import credited_names
from chartadate.workflows.exporting.decisions import PeoplesWork
from chartadate.workflows.importing.stored_images import is_whole

CHARTERS_AT_ONCE = 500
SHARED_FIELDS = ("reference", "date", "years", "language", "place", "group", "tradition")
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
        from chartadate.workflows.dating.estimates import refresh_estimates  # it loads the model

        refresh_estimates(collection, progress=stage(progress, 0, 0.1))
    with collection.reading() as db:
        if ending == ".xml":
            if not charters.references(db):
                raise ChartadateError("There are no charters yet, and a TEI corpus needs one.")
            estimated = _charters(db, locate, stage(progress, 0.1, 1), estimated_years(db))
            write_tei(estimated, path, _method(current_model(db)))
        elif ending == ".txt":
            write_texts(_charters(db, locate, progress, {}), path)
        elif ending == ".zip":
            _write_zip(collection, db, path, progress)
        else:
            write_table(_catalogue(db, locate, progress), path)


def _catalogue(db: Connection, locate: Callable[[str], str], progress: Progress) -> Table:
    others = as_details({name: "" for name in charters.metadata_names(db) if name != CONTRIBUTORS})
    names = [CONTRIBUTORS, *DECISION_COLUMNS, *others]
    marks = [PRACTICE_MARK] if charters.is_practice(db) else []
    return catalogue_table(_charters(db, locate, progress, {}), names + marks)


def _charters(
    db: Connection,
    locate: Callable[[str], str],
    progress: Progress,
    estimates: dict[int, YearEstimate],
) -> Iterator[CharterRecord]:
    ids, volunteers = list(charters.references(db)), contributors(db)
    work = PeoplesWork(db)
    for rows in slices(len(ids), CHARTERS_AT_ONCE):
        progress(rows.start / len(ids), "Writing the charters")
        batch = ids[rows]
        texts, pages = charters.texts_of(db, batch), charters.pages_of(db, batch)
        all_metadata = charters.metadata_of(db, batch)
        for charter in charters.list_charters(db, batch):
            metadata = as_details(all_metadata.get(charter.id, {})) | work.cells(charter)
            if names := volunteers.get(charter.id):
                earlier = filter(None, metadata.get(CONTRIBUTORS, "").split("; "))
                metadata[CONTRIBUTORS] = "; ".join(dict.fromkeys([*earlier, *names]))
            if charter.practice:
                metadata[PRACTICE_MARK] = "yes"
            own = pages.get(charter.id, ())
            yield CharterRecord(
                **{name: getattr(charter, name) for name in SHARED_FIELDS},
                hand=work.hand(charter),
                text=texts[charter.id],
                images=tuple(ImageFile(locate(p.image_hash), None, title=p.name) for p in own),
                metadata=metadata,
                estimate=estimates.get(charter.id),
            )


def contributors(db: Connection) -> dict[int, list[str]]:
    """The makers of each charter's text who have agreed to be named."""
    agreed = credited_names(db)
    if not agreed:
        return {}
    names = {
        charter_id: [agreed[account] for account in makers(versions) if account in agreed]
        for charter_id, versions in versions_by_charter(db, None).items()
    }
    return {charter_id: people for charter_id, people in names.items() if people}


def _write_zip(collection: Collection, db: Connection, path: Path, progress: Progress) -> None:
    members: dict[str, str] = {}
    pages = charters.image_hashes(db)
    if ids := [key for key, own in pages.items() if not all(is_whole(collection, h) for h in own)]:
        names = list(charters.references(db, ids).values())
        raise ChartadateError(
            f"These charters have a missing or damaged image: {', '.join(names[:20])}"
            f"{', ...' * (len(names) > 20)}. Import them again to mend it, or withdraw them."
        )

    def locate(image_hash: str) -> str:
        from chartadate.formats.images import decoding  # it loads NumPy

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


def _method(model: StoredModel | None) -> str:
    if model is None:
        return ""
    return (
        "Each origDate of type 'estimate' was computed by chartadate from the charter's script "
        "and language, with Gaussian-process experts (recipe "
        f"'{model.recipe}', trained on {model.report.trained_count:,} dated charters on "
        f"{date.fromtimestamp(model.started_at)}), joined with any volunteers' guesses and "
        "archivist's bounds. It gives the posterior median and the central 90% interval. "
        "A dated charter's estimate was made without its own date."
    )
