"""Importing charters from files, folders and addresses."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.formats.records import Reading
from chartadate.formats.tables import sdhk
from chartadate.progress import Progress, silent, stage
from chartadate.sources.reader import SourceReader
from chartadate.store.collection import Collection
from chartadate.store.importing import web_images
from chartadate.workflows.importing.intake import Intake
from chartadate.workflows.importing.report import ImportReport
from chartadate.workflows.importing.uploads import discard_upload, scratch_folder, upload_folder
from chartadate.workflows.jobs import latest_job, start_job
from chartadate.workflows.permissions import admit, writing_as

# A page's preview must be quick, so it stops at the first of these.
PREVIEW_ROWS = 2_000
PREVIEW_SECONDS = 4


@dataclass(frozen=True)
class ImportRequest:
    """What the portal may ask for: an upload or an address, and never a file of the server."""

    upload: str = ""
    address: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    keep_flawed: bool = False

    @property
    def public_only(self) -> bool:
        return not (self.address == sdhk.SOURCE and sdhk.is_mirrored())


@dataclass(frozen=True)
class Preview:
    report: ImportReport
    complete: bool
    columns: list[str]  # of the first table, if there is one
    fields: dict[str, str]  # the column taken for each field


def import_records(
    collection: Collection, actor: Actor, records: Iterable[Reading], *, practice: bool = False
) -> ImportReport:
    """Add or update charters. The good ones are kept, and the report lists the rest."""
    return Intake(collection, actor, practice=practice).take(records)


def import_sources(
    collection: Collection,
    actor: Actor,
    sources: Sequence[str],
    progress: Progress = silent,
    *,
    columns: Mapping[str, str] | None = None,
    preview: bool = False,
    keep_flawed: bool = False,
) -> ImportReport:
    """For the command line only: a source may be any file, or any address, private ones too."""
    intake = Intake(collection, actor, preview=preview, keep_flawed=keep_flawed, public_only=False)

    def read(reader: SourceReader, on_share: Progress) -> Iterator[Reading]:
        for done, source in enumerate(sources):
            yield from reader.read(
                source, stage(on_share, done / len(sources), (done + 1) / len(sources))
            )

    with _reader(intake, columns or {}) as reader:
        return _run(intake, lambda on_share: read(reader, on_share), progress)


def import_job(
    collection: Collection, actor: Actor, progress: Progress = silent, **arguments: Any
) -> dict[str, Any]:
    """Carry out an ImportRequest."""
    request = ImportRequest(**arguments)
    intake = Intake(
        collection, actor, keep_flawed=request.keep_flawed, public_only=request.public_only
    )
    with _reader(intake, request.columns) as reader:
        report = _run(
            intake, lambda on_share: _read(collection, request, reader, on_share), progress
        )
    if request.upload:
        discard_upload(collection, request.upload)
    return asdict(report)


def preview_import(collection: Collection, actor: Actor, request: ImportRequest) -> Preview:
    """What an import would do with the first rows."""
    admit(collection, actor, Role.ARCHIVIST)
    intake = Intake(collection, actor, preview=True, keep_flawed=request.keep_flawed)
    deadline, complete = time.monotonic() + PREVIEW_SECONDS, True

    def first_rows(readings: Iterator[Reading]) -> Iterator[Reading]:
        nonlocal complete
        for count, reading in enumerate(readings):
            if count >= PREVIEW_ROWS or (count >= 5 and time.monotonic() > deadline):
                complete = False
                return
            yield reading

    with _reader(intake, request.columns) as reader:
        readings = first_rows(_read(collection, request, reader, silent))
        report = intake.take(readings)
        return Preview(report, complete, *(reader.table or ([], {})))


def photographs_job(
    collection: Collection,
    actor: Actor,
    progress: Progress = silent,
    *,
    again: bool = False,
    since: float = 0,
) -> dict[str, Any]:
    """Fetch the listed photographs; with `again`, those too that failed or were not there."""
    from chartadate.workflows.importing.web_images import fetch_photographs  # it loads httpx

    if again:
        with writing_as(collection, actor, Role.ARCHIVIST) as db:
            web_images.want_again(db)
    return asdict(fetch_photographs(collection, actor, progress, since))


def start_due_photographs(collection: Collection, actor: Actor) -> bool:
    """Start fetching what the portal's last import listed, unless that has been done."""
    admit(collection, actor, Role.ARCHIVIST)
    imported, fetched = (latest_job(collection, kind) for kind in ("import", "photographs"))
    if not imported or imported.state != "done" or not imported.result["photographs"]:
        return False
    if fetched and (fetched.state == "running" or fetched.started_at > (imported.ended_at or 0)):
        return False
    with suppress(ChartadateError):  # another page or the upkeep was quicker
        start_job(collection, actor, "photographs", since=imported.started_at)
    return True


def photograph_counts(collection: Collection) -> dict[str, int]:
    return collection.read(web_images.counts)


def _reader(intake: Intake, columns: Mapping[str, str]) -> SourceReader:
    return SourceReader(scratch_folder(intake.collection), columns, intake.public_only)


def _read(
    collection: Collection, request: ImportRequest, reader: SourceReader, on_share: Progress
) -> Iterator[Reading]:
    if request.upload:
        return reader.read_upload(upload_folder(collection, request.upload), on_share)
    return reader.read_address(request.address.strip(), on_share)


def _run(
    intake: Intake, read: Callable[[Progress], Iterator[Reading]], progress: Progress
) -> ImportReport:
    shown_at = 0.0

    def on_share(share: float, step: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > 0.1:
            shown_at, done = time.monotonic(), intake.report.charters
            progress(share, f"{step}: {done:,} charters so far" if done else step)

    return intake.take(read(on_share))
