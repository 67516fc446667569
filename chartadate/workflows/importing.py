"""Importing charters from files, folders and addresses."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from chartadate.crowd.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.formats import sdhk
from chartadate.formats.records import Reading
from chartadate.progress import Progress, silent, stage
from chartadate.store import photographs
from chartadate.store.collection import Collection
from chartadate.workflows.import_batches import Intake
from chartadate.workflows.import_report import ImportReport
from chartadate.workflows.import_uploads import discard_upload, scratch_folder, upload_folder
from chartadate.workflows.jobs import latest_job, start_job
from chartadate.workflows.permissions import require

if TYPE_CHECKING:
    from chartadate.formats.sources import SourceReader

# A page's preview must be quick, so it stops at the first of these.
PREVIEW_ROWS = 2_000
PREVIEW_SECONDS = 4


@dataclass(frozen=True)
class Order:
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

    def read(on_share: Progress) -> Iterator[Reading]:
        for done, record in enumerate(records):
            on_share(done / total if total else 0, "Importing")
            yield record

    return _run(intake, read, progress)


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

    def read(reader: "SourceReader", on_share: Progress) -> Iterator[Reading]:
        for done, source in enumerate(sources):
            yield from reader.read(
                source, stage(on_share, done / len(sources), (done + 1) / len(sources))
            )

    with _reader(intake, columns or {}) as reader:
        return _run(intake, lambda on_share: read(reader, on_share), progress)


def import_job(
    collection: Collection, actor: Actor, progress: Progress = silent, **arguments: Any
) -> dict[str, Any]:
    """Carry out an Order."""
    order = Order(**arguments)
    intake = Intake(collection, actor, keep_flawed=order.keep_flawed, public_only=order.public_only)
    with _reader(intake, order.columns) as reader:
        report = _run(intake, lambda on_share: _read(collection, order, reader, on_share), progress)
    if order.upload:
        discard_upload(collection, order.upload)
    return report.to_json()


def preview_order(collection: Collection, actor: Actor, order: Order) -> Preview:
    """What an import would do with the first rows."""
    with collection.reading() as db:
        require(db, actor, Role.ARCHIVIST)
    intake = Intake(collection, actor, preview=True, keep_flawed=order.keep_flawed)
    deadline, complete = time.monotonic() + PREVIEW_SECONDS, True

    def first_rows(readings: Iterator[Reading]) -> Iterator[Reading]:
        nonlocal complete
        for count, reading in enumerate(readings):
            if count >= PREVIEW_ROWS or (count >= 5 and time.monotonic() > deadline):
                complete = False
                return
            yield reading

    with _reader(intake, order.columns) as reader:
        readings = first_rows(_read(collection, order, reader, silent))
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
    from chartadate.workflows.photographs import fetch_photographs

    if again:
        with collection.writing() as db:
            require(db, actor, Role.ARCHIVIST)
            photographs.want_again(db)
    return fetch_photographs(collection, actor, progress, since).to_json()


def start_due_photographs(collection: Collection, actor: Actor) -> bool:
    """Start fetching what the portal's last import listed, unless that has been done."""
    with collection.reading() as db:
        require(db, actor, Role.ARCHIVIST)
    imported, fetched = (latest_job(collection, kind) for kind in ("import", "photographs"))
    if not imported or imported.state != "done" or not imported.result["photographs"]:
        return False
    if fetched and (fetched.state == "running" or fetched.started_at > (imported.ended_at or 0)):
        return False
    with suppress(ChartadateError):  # another page or the upkeep was quicker
        start_job(collection, actor, "photographs", since=imported.started_at)
    return True


def photograph_counts(collection: Collection) -> dict[str, int]:
    with collection.reading() as db:
        return photographs.counts(db)


def _reader(intake: Intake, columns: Mapping[str, str]) -> "SourceReader":
    from chartadate.formats.sources import SourceReader

    return SourceReader(scratch_folder(intake.collection), columns, intake.public_only)


def _read(
    collection: Collection, order: Order, reader: "SourceReader", on_share: Progress
) -> Iterator[Reading]:
    if order.upload:
        return reader.read_upload(upload_folder(collection, order.upload), on_share)
    return reader.read_address(order.address.strip(), on_share)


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
