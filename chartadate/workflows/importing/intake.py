"""Saving charters a small batch at a time, so that volunteers' autosaves never wait long."""

import os
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.formats.records import PRACTICE_MARK, CharterRecord, ImageFile, Problem, Reading
from chartadate.store.collection import Collection
from chartadate.store.importing import catalogue, web_images
from chartadate.store.importing.catalogue import Outcome, SeenIds
from chartadate.workflows.importing.checks import Checked, Checker, tidy_reference
from chartadate.workflows.importing.report import SAMPLES, ImportReport, SampleCharter
from chartadate.workflows.permissions import admit, require

BATCH_CHARTERS = 200
BATCH_CHARACTERS = 250_000
BATCH_IMAGES = 24
BATCH_SECONDS = 2  # of waiting for a slow source
THREADS = min(4, os.cpu_count() or 1)
OVERRULED = {
    "text": "The new text is stored, but the volunteers' transcription still counts.",
    "date": "The new date is stored, but the archivist's decision still counts.",
    "tradition": "The new tradition is stored, but the archivist's decision still counts.",
}


@dataclass
class Intake:
    """One import. With `preview` it reports all that it would do, and writes nothing."""

    collection: Collection
    actor: Actor
    practice: bool = False
    preview: bool = False
    keep_flawed: bool = False
    public_only: bool = True
    report: ImportReport = field(default_factory=ImportReport)

    def __post_init__(self) -> None:
        admit(self.collection, self.actor, Role.ARCHIVIST)

    def take(self, readings: Iterable[Reading]) -> ImportReport:
        checker = Checker(self.collection, save=not self.preview, keep_flawed=self.keep_flawed)

        def check(reading: Reading) -> Checked | Problem:
            if isinstance(reading, Problem):
                return reading
            if reading.metadata.get(PRACTICE_MARK) and not self.practice:
                cause = "It was generated for practice, so it is not taken in among real charters."
                return Problem.of(reading, cause, left_out=False)
            return checker.check(reading)

        with ThreadPoolExecutor(THREADS) as pool:
            for batch in _batches(_without_repeats(readings)):
                has_images = any(isinstance(r, CharterRecord) and r.images for r in batch)
                checked = list(pool.map(check, batch) if has_images else map(check, batch))
                with self.collection.reading() if self.preview else self.collection.writing() as db:
                    require(db, self.actor, Role.ARCHIVIST)
                    for each in checked:
                        self._save(db, each)
        return self.report

    def _save(self, db: Connection, checked: Checked | Problem) -> None:
        report = self.report
        if isinstance(checked, Problem):
            report.add(checked)
            return
        record, entry = checked.record, checked.entry
        report.flawed += checked.flawed
        if entry is None:
            report.add(Problem.of(record, " ".join(checked.faults)))
            return
        plan = catalogue.plan_entry(db, entry, practice=self.practice)
        if not self.preview:
            charter_id = catalogue.apply_plan(db, plan, practice=self.practice)
            if checked.new_files:
                catalogue.remember_files(db, checked.new_files)
            if record.web_images:
                web_images.want(db, charter_id, record.web_images, public_only=self.public_only)
            elif plan.pages:
                web_images.forget(db, charter_id)

        report.added += plan.outcome is Outcome.ADDED
        report.updated += plan.outcome is Outcome.UPDATED
        report.unchanged += plan.outcome is Outcome.UNCHANGED
        report.dated += entry.years is not None
        report.with_text += bool(entry.fields.get("text"))
        report.with_images += bool(entry.pages)
        report.photographs += bool(record.web_images)
        if len(report.samples) < SAMPLES:
            report.samples.append(
                SampleCharter(
                    plan.reference,
                    plan.outcome.value,
                    entry.fields.get("date", ""),
                    str(entry.years or "undated"),
                    len(entry.pages or record.web_images),
                    " ".join(entry.fields.get("text", "")[:200].split()),
                )
            )
        notes = [*checked.faults, *checked.notes, *(OVERRULED[name] for name in plan.overruled)]
        if plan.reference != entry.reference and plan.outcome is Outcome.ADDED:
            notes.append(f"Another folder has used this id, so it became '{plan.reference}'.")
        if plan.bare and not record.web_images:
            notes.append("The text is empty and there is no image, so it cannot be dated yet.")
        if notes:
            report.add(Problem.of(record, " ".join(notes), left_out=False))


def _without_repeats(readings: Iterable[Reading]) -> Iterator[Reading]:
    """Two tables may add to each other about one charter. One table, or two documents, may not."""
    with closing(SeenIds()) as seen:
        for reading in readings:
            if isinstance(reading, CharterRecord) and reading.reference.strip():
                scope = reading.file if reading.row else reading.folder
                place = f"row {reading.row}" if reading.row else reading.file or "this import"
                said = (reading.years, reading.text.strip(), _image_names(reading))
                marks = [hash(value) if value and reading.row else None for value in said]
                if rival := seen.rival(tidy_reference(reading.reference), scope, place, marks):
                    other = f" of {rival[0]}, with other contents" if rival[0] != scope else ""
                    cause = f"The id is repeated: it came first in {rival[1]}{other}."
                    yield Problem.of(reading, cause)
                    continue
            yield reading


def _image_names(record: CharterRecord) -> tuple[str, ...]:
    """Our exports give their images titles and other paths, and so cannot be compared."""
    files = (image for image in record.images if isinstance(image, ImageFile))
    return tuple(str(file.path) for file in files if not file.title)


def _batches(readings: Iterable[Reading]) -> Iterator[list[Reading]]:
    batch: list[Reading] = []
    weight, started = 0.0, time.monotonic()
    for reading in readings:
        batch.append(reading)
        weight += max(
            1 / BATCH_CHARTERS,
            0 if isinstance(reading, Problem) else len(reading.text) / BATCH_CHARACTERS,
            0 if isinstance(reading, Problem) else len(reading.images) / BATCH_IMAGES,
        )
        if weight >= 1 or time.monotonic() - started > BATCH_SECONDS:
            yield batch
            batch, weight, started = [], 0.0, time.monotonic()
    if batch:
        yield batch
