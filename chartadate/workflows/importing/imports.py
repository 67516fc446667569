"""Importing charters from files, folders and addresses."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.formats.encodings import Decoder
from chartadate.formats.records import Reading
from chartadate.formats.tables import sdhk
from chartadate.formats.xml.divisions import Divisions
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
    replace: bool = False
    prefix: str = ""
    encoding: str = ""
    divisions: Mapping[str, bool] = field(default_factory=dict)  # by kind, whether to take it

    @property
    def public_only(self) -> bool:
        return not (self.address == sdhk.SOURCE and sdhk.is_mirrored())


@dataclass(frozen=True)
class Preview:
    report: ImportReport
    complete: bool
    columns: list[str]  # of the first table, if there is one
    fields: dict[str, str]  # the column taken for each field
    decoder: Decoder  # which knows how else a file that is not Unicode could be read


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
    replace: bool = False,
    prefix: str = "",
    encoding: str = "",
    divisions: Mapping[str, bool] | None = None,
) -> ImportReport:
    """For the command line only: a source may be any file, or any address, private ones too."""
    intake = Intake(
        collection,
        actor,
        preview=preview,
        keep_flawed=keep_flawed,
        replace=replace,
        prefix=prefix,
        public_only=False,
    )

    def read(reader: SourceReader, on_share: Progress) -> Iterator[Reading]:
        for done, source in enumerate(sources):
            yield from reader.read(
                source, stage(on_share, done / len(sources), (done + 1) / len(sources))
            )

    with _reader(intake, columns or {}, encoding, divisions or {}) as reader:
        return _run(intake, partial(read, reader), _listed(sources), progress)


def import_job(
    collection: Collection, actor: Actor, progress: Progress = silent, **arguments: Any
) -> dict[str, Any]:
    """Carry out an ImportRequest."""
    request = ImportRequest(**arguments)
    intake = _intake(collection, actor, request, preview=False)
    source = request.address.strip()
    if request.upload:
        source = _listed(
            sorted(p.name for p in upload_folder(collection, request.upload).iterdir())
        )
    with _reader(intake, request.columns, request.encoding, request.divisions) as reader:
        report = _run(intake, partial(_read, collection, request, reader), source, progress)
    if request.upload:
        discard_upload(collection, request.upload)
    return asdict(report)


def preview_import(collection: Collection, actor: Actor, request: ImportRequest) -> Preview:
    """What an import would do with the first rows."""
    intake = _intake(collection, actor, request, preview=True)
    deadline, complete = time.monotonic() + PREVIEW_SECONDS, True

    def first_rows(readings: Iterator[Reading]) -> Iterator[Reading]:
        nonlocal complete
        for count, reading in enumerate(readings):
            if count >= PREVIEW_ROWS or (count >= 5 and time.monotonic() > deadline):
                complete = False
                return
            yield reading

    with _reader(intake, request.columns, request.encoding, request.divisions) as reader:
        readings = first_rows(_read(collection, request, reader, silent))
        report = intake.take(readings)
        return Preview(report, complete, *(reader.table or ([], {})), reader.decoder)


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


def _intake(
    collection: Collection, actor: Actor, request: ImportRequest, *, preview: bool
) -> Intake:
    return Intake(
        collection,
        actor,
        preview=preview,
        keep_flawed=request.keep_flawed,
        replace=request.replace,
        prefix=request.prefix,
        public_only=preview or request.public_only,
    )


def _reader(
    intake: Intake, columns: Mapping[str, str], encoding: str, chosen: Mapping[str, bool]
) -> SourceReader:
    scratch, divisions = (
        scratch_folder(intake.collection),
        Divisions(chosen, intake.report.divisions),
    )
    return SourceReader(scratch, columns, intake.public_only, Decoder(encoding), divisions)


def _listed(names: Sequence[str]) -> str:
    # A file's name may hold bytes that are no letters, which SQLite would refuse.
    first = ", ".join(names[:3]).encode(errors="replace").decode()
    return f"{first} and {len(names) - 3:,} more" if len(names) > 3 else first


def _read(
    collection: Collection, request: ImportRequest, reader: SourceReader, on_share: Progress
) -> Iterator[Reading]:
    if request.upload:
        return reader.read_upload(upload_folder(collection, request.upload), on_share)
    return reader.read_address(request.address.strip(), on_share)


def _run(
    intake: Intake, read: Callable[[Progress], Iterator[Reading]], source: str, progress: Progress
) -> ImportReport:
    shown_at = 0.0

    def on_share(share: float, step: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > 0.1:
            shown_at, done = time.monotonic(), intake.report.charters
            progress(share, f"{step}: {done:,} charters so far" if done else step)

    return intake.take(read(on_share), source)
