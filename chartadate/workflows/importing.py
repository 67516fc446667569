"""Importing charters from files, folders and addresses."""

from collections.abc import Iterable, Sized
from pathlib import Path

from chartadate.crowd.roles import Actor
from chartadate.formats.catalogue import Catalogue
from chartadate.formats.columns import is_known
from chartadate.formats.folders import Finder
from chartadate.formats.records import Reading
from chartadate.formats.sheets import open_sheet
from chartadate.progress import Progress, silent
from chartadate.store.collection import Collection
from chartadate.workflows.import_batches import Intake
from chartadate.workflows.import_report import ImportReport


def import_records(
    collection: Collection,
    actor: Actor,
    records: Iterable[Reading],
    *,
    practice: bool = False,
    progress: Progress = silent,
) -> ImportReport:
    """Add or update charters. The good ones are kept, and the report lists the rest."""
    intake = Intake(collection, actor, practice=practice)
    total = len(records) if isinstance(records, Sized) else 0

    def after_batch() -> None:
        done = intake.report.charters
        progress(done / total if total else 0, f"Importing: {done:,} charters so far")

    return intake.take(records, after_batch)


def import_sources(
    collection: Collection, actor: Actor, sources: list[str], progress: Progress = silent
) -> ImportReport:
    readings = (
        reading
        for path in (Path(source).resolve() for source in sources)
        for reading in Catalogue(
            open_sheet(path, is_known), path.name, path.parent, Finder(), {}
        ).readings()
    )
    return import_records(collection, actor, readings, progress=progress)
