"""Saving charters a small batch at a time, so that volunteers' autosaves never wait long."""

import os
import textwrap
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.formats.records import PRACTICE_MARK, CharterRecord, ImageFile, Problem, Reading
from chartadate.sources.leaves import SidesRecord, is_page_number
from chartadate.store.archive.decisions import add_decision
from chartadate.store.charters import touch
from chartadate.store.collection import Collection
from chartadate.store.importing import catalogue, log, web_images
from chartadate.store.importing.catalogue import CatalogueEntry, HeldCharter, ImportPlan, SeenIds
from chartadate.workflows.importing.checks import MENDED, Checked, Checker, tidy_reference
from chartadate.workflows.importing.history import changed_cells
from chartadate.workflows.importing.identity import TELLING, plain_differences
from chartadate.workflows.importing.peoples_work import reconcile
from chartadate.workflows.importing.report import ImportReport
from chartadate.workflows.importing.sides import find_leaf, join_sides
from chartadate.workflows.importing.stored_images import is_whole
from chartadate.workflows.permissions import admit, require

BATCH_CHARTERS = 200
BATCH_CHARACTERS = 250_000
BATCH_IMAGES = 24
BATCH_SECONDS = 2  # of waiting for a slow source
THREADS = min(4, os.cpu_count() or 1)


@dataclass
class Intake:
    """One import. With `preview` it reports all that it would do, and writes nothing."""

    collection: Collection
    actor: Actor
    practice: bool = False
    preview: bool = False
    keep_flawed: bool = False
    replace: bool = False  # even a plainly different charter
    prefix: str = ""  # for every id
    public_only: bool = True
    report: ImportReport = field(default_factory=ImportReport)

    def __post_init__(self) -> None:
        admit(self.collection, self.actor, Role.ARCHIVIST)

    def take(self, readings: Iterable[Reading], source: str = "") -> ImportReport:
        """`source` names the import in the log."""
        report = self.report
        checker = Checker(self.collection, save=not self.preview, keep_flawed=self.keep_flawed)

        def check(reading: Reading) -> Checked | Problem:
            if isinstance(reading, Problem):
                return reading
            if reading.metadata.get(PRACTICE_MARK) and not self.practice:
                cause = "It was generated for practice, so it is not taken in among real charters."
                return Problem.of(reading, cause, left_out=False)
            return checker.check(reading)

        with ThreadPoolExecutor(THREADS) as pool:
            for batch in _batches(_without_repeats(map(self._prefixed, readings))):
                has_images = any(isinstance(r, CharterRecord) and r.images for r in batch)
                checked = list(pool.map(check, batch) if has_images else map(check, batch))
                with self.collection.reading() if self.preview else self.collection.writing() as db:
                    require(db, self.actor, Role.ARCHIVIST)
                    if not (self.preview or self.practice or report.number):
                        report.number = log.begin(db, source, self.actor.account_id)
                    for each in checked:
                        self._save(db, each)
                    if report.number and not log.sum_up(db, report.number, report.summary):
                        raise ChartadateError("Somebody has undone this import, so it stops here.")
        return report

    def _prefixed(self, reading: Reading) -> Reading:
        if not self.prefix or isinstance(reading, Problem) or not reading.reference.strip():
            return reading
        folder = reading.folder and self.prefix + reading.folder
        return replace(reading, reference=self.prefix + reading.reference.strip(), folder=folder)

    def _save(self, db: Connection, checked: Checked | Problem) -> None:
        report = self.report
        if isinstance(checked, Problem):
            report.add(checked)
            return
        record, given = checked.record, checked.entry
        report.flawed += checked.flawed
        if given is None:
            report.add(Problem.of(record, " ".join(checked.faults)))
            return
        reference, held = self._identify(db, checked, given)
        entry = _without_guessed_group(given, record, held)
        if isinstance(record, SidesRecord) and not held.vacant:
            entry, replaces, remarks = join_sides(entry, held)
            given = replace(entry, pages=given.pages) if replaces else entry
            checked.notes += remarks
        entry, notes = reconcile(db, entry, held)
        plan = catalogue.plan_entry(entry, held, public_only=self.public_only)
        if entry.decisions:
            plan.after["decisions"] = [f"{c.kind}: {c.value}" for c, _ in entry.decisions]
        suspect = not (held.vacant or TELLING.isdisjoint(plan.after))
        if suspect and (differences := plain_differences(db, given, held)):
            report.clashes += 1
            other = f"a plainly different charter (other {', '.join(differences)}): {_sketch(held)}"
            if not self.replace:
                report.add(Problem.of(record, f"It would replace {other}."))
                return
            notes.append(f"It replaces {other}.")
        if not self.preview:
            self._write(db, reference, checked, entry, held, plan)

        added = held.id is None or held.values["taken_back"]
        outcome = "added" if added else "updated" if plan.after else "unchanged"
        report.count(reference, outcome, given, record.tradition)
        if outcome == "updated" and ("details" in plan.after or "" in plan.after.values()):
            cells = changed_cells(plan.before, plan.after)
            report.emptied += sum(not new for name, _, new in cells if not name.startswith("year_"))
        if reference != entry.reference and added:
            notes.append(f"Another folder has used this id, so it became '{reference}'.")
        has_text = plan.after.get("text", held.values["text"]) or held.work.get("text")
        has_pages = plan.after.get("pages", held.values["pages"]) or record.web_images
        if held.withdrawn:
            notes.append("It has been withdrawn, and stays so until it is restored.")
        elif not (has_text or has_pages):
            notes.append("The text is empty and there is no image, so it cannot be dated yet.")
        if notes := [*checked.faults, *checked.notes, *notes]:
            report.add(Problem.of(record, " ".join(notes), left_out=False))

    def _identify(
        self, db: Connection, checked: Checked, entry: CatalogueEntry
    ) -> tuple[str, HeldCharter]:
        reference, held = catalogue.identify(db, entry, self.practice)
        if held.vacant and entry.pages and isinstance(record := checked.record, SidesRecord):
            homeless, practice = record.homeless, self.practice
            leaf = find_leaf(db, entry, checked.beside, homeless=homeless, practice=practice)
            if leaf and leaf[0].startswith(self.prefix):
                return leaf
        # A document exported again lies in another folder, but its pages keep their telling names.
        moved = held.vacant and reference != entry.reference and checked.record.group
        if moved and not is_page_number(entry.reference.removeprefix(self.prefix)):
            for name, namesake in catalogue.holding_ids(db, [entry.reference], self.practice):
                if not plain_differences(db, entry, namesake):
                    return name, namesake
        return reference, held

    def _write(
        self,
        db: Connection,
        reference: str,
        checked: Checked,
        entry: CatalogueEntry,
        held: HeldCharter,
        plan: ImportPlan,
    ) -> None:
        number = self.report.number
        charter_id = catalogue.apply_plan(db, reference, plan, practice=self.practice)
        for choice, note in entry.decisions:
            add_decision(db, charter_id, choice, note, self.actor.account_id, number)
        if number and (plan.after or held.id is None):
            log.note_change(db, number, charter_id, plan)
        if entry.folder and (held.vacant or not held.folder):
            catalogue.set_origin(db, charter_id, entry.folder)
        if MENDED in checked.notes:
            touch(db, charter_id)
        if checked.new_files:
            catalogue.remember_files(db, checked.new_files)
        if entry.web_images and "photographs" not in plan.after:
            whole = all(is_whole(self.collection, page[0]) for page in held.values["pages"])
            if not whole or held.values["photographs"][-1] in ("wanted", "failed"):
                web_images.resume(db, charter_id, public_only=self.public_only)


def _without_guessed_group(
    entry: CatalogueEntry, record: CharterRecord, held: HeldCharter
) -> CatalogueEntry:
    """The group of a page's document gives way to one that a catalogue has stated."""
    if record.stated or record.exported or held.vacant or not held.values["group"]:
        return entry
    return replace(entry, fields={k: value for k, value in entry.fields.items() if k != "group"})


def _sketch(held: HeldCharter) -> str:
    """Enough of a charter to know it by."""
    opening = textwrap.shorten(
        held.work.get("text", held.values["text"])[:200], 40, placeholder="…"
    )
    parts = [str(held.years or "undated"), held.values["place"][:40], opening and f"'{opening}'"]
    return ", ".join(filter(None, parts))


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
