"""Writing what catalogues say. The columns of volunteers and of decisions are never touched."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from sqlite3 import Connection
from typing import Any, NamedTuple

from chartadate.dates.ranges import YearRange
from chartadate.formats.encodings import tidy
from chartadate.formats.records import CONTRIBUTORS

COLUMN_OF_FIELD = {
    "date": "catalogue_date",
    "tradition": "catalogue_tradition",
    "language": "language",
    "place": "place",
    "hand": "hand",
    "group": "group_name",
}


class NamedImage(NamedTuple):
    image_hash: str
    name: str
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class CatalogueEntry:
    """A checked charter. Whatever is absent or None here stays as it is in the collection."""

    reference: str
    fields: Mapping[str, str]  # "text", and those of COLUMN_OF_FIELD
    years: YearRange | None
    pages: Sequence[NamedImage] | None
    metadata: Mapping[str, str]
    folder: str = ""


class Outcome(Enum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


@dataclass(frozen=True, slots=True)
class Plan:
    """What saving an entry would change."""

    reference: str
    charter_id: int | None
    columns: dict[str, Any]
    text: str | None
    pages: Sequence[NamedImage] | None
    metadata: dict[str, str] | None
    folder: str
    overruled: tuple[str, ...]  # changed fields for which people's work goes on counting
    bare: bool  # it will have neither text nor pages

    @property
    def outcome(self) -> Outcome:
        if self.charter_id is None:
            return Outcome.ADDED
        changed = self.columns or (self.text, self.pages, self.metadata) != (None, None, None)
        return Outcome.UPDATED if changed else Outcome.UNCHANGED


def _find(db: Connection, reference: str, practice: bool) -> dict[str, Any]:
    cursor = db.execute(
        """SELECT charters.*, catalogue_text, crowd_text, fields, folder FROM charters
        JOIN texts ON texts.charter_id = id
        LEFT JOIN metadata ON metadata.charter_id = id
        LEFT JOIN origins ON origins.charter_id = id
        WHERE practice = ? AND reference = ?""",
        [practice, reference],
    )
    row = cursor.fetchone()
    return dict(zip((name for name, *_ in cursor.description), row, strict=True)) if row else {}


def _pages(db: Connection, old: dict[str, Any]) -> list[NamedImage]:
    if not old.get("page_count"):
        return []
    sql = "SELECT image_hash, name, width, height FROM pages WHERE charter_id = ? ORDER BY position"
    return [NamedImage(*row) for row in db.execute(sql, [old["id"]])]


def _same_images(old: Sequence[NamedImage], new: Sequence[NamedImage]) -> bool:
    return [page.image_hash for page in old] == [page.image_hash for page in new]


def _identify(db: Connection, entry: CatalogueEntry, practice: bool) -> tuple[str, dict[str, Any]]:
    """The id that the entry gets, and the charter that has it already, if any."""
    if not entry.folder:
        return entry.reference, _find(db, entry.reference, practice)
    # 001.jpg of another folder is another charter, not a new scan of this one.
    short = entry.reference.removeprefix(f"{entry.folder}/")
    long = f"{entry.folder}/{short}"
    if old := _find(db, long, practice):
        return long, old
    if entry.pages:
        sql = "SELECT reference FROM pages JOIN charters ON id = charter_id WHERE image_hash = ?"
        for (reference,) in db.execute(sql, [entry.pages[0].image_hash]).fetchall():
            if reference.rpartition("/")[2] == short and (old := _find(db, reference, practice)):
                return reference, old
    old = _find(db, short, practice)
    clashes = (entry.pages and old.get("page_count")) or (
        entry.fields.get("text") and old.get("catalogue_text")
    )
    free = short == entry.reference and not (clashes and old.get("folder"))
    return (short, old) if free or old.get("folder") == entry.folder else (long, {})


def plan_entry(db: Connection, entry: CatalogueEntry, *, practice: bool) -> Plan:
    reference, old = _identify(db, entry, practice)
    fields = dict(entry.fields)
    overruled = []
    for field, work, column in (
        ("date", "decided_date", "catalogue_date"),
        ("tradition", "decided_tradition", "catalogue_tradition"),
        ("text", "crowd_text", "catalogue_text"),
    ):
        if field in fields and old.get(work) is not None:
            # An export carries people's work, which must not come back as the catalogue's word.
            if fields[field] == tidy(old[work]):
                del fields[field]
            elif fields[field] != old[column]:
                overruled.append(field)

    text = fields.pop("text", None)
    columns: dict[str, Any] = {COLUMN_OF_FIELD[field]: value for field, value in fields.items()}
    if "date" in fields:
        columns["catalogue_min"] = entry.years.low if entry.years else None
        columns["catalogue_max"] = entry.years.high if entry.years else None
    old_pages, old_text = _pages(db, old), old.get("catalogue_text", "")
    old_metadata = json.loads(old.get("fields") or "{}")
    given = dict(entry.metadata)
    if old.get("crowd_text") is not None:
        given.pop(CONTRIBUTORS, None)  # the collection knows its own volunteers
    metadata = {name: value for name, value in (old_metadata | given).items() if value}
    has_text = old.get("crowd_text") or (old_text if text is None else text)
    return Plan(
        reference,
        old.get("id"),
        {name: value for name, value in columns.items() if not old or old[name] != value},
        None if text == old_text else text,
        None if entry.pages is None or _same_images(old_pages, entry.pages) else entry.pages,
        None if metadata == old_metadata else metadata,
        entry.folder,
        tuple(overruled),
        bare=not has_text and not (old_pages if entry.pages is None else entry.pages),
    )


def apply_plan(db: Connection, plan: Plan, *, practice: bool) -> int:
    """Carry out a plan made in this transaction, and return the charter's id."""
    execute, charter_id = db.execute, plan.charter_id
    if charter_id is None:
        values = {"reference": plan.reference, "practice": practice, **plan.columns}
        sql = f"INSERT INTO charters ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        charter_id = int(execute(sql, list(values.values())).lastrowid or 0)
    elif plan.columns:
        sql = (
            f"UPDATE charters SET {', '.join(f'{name} = ?' for name in plan.columns)} WHERE id = ?"
        )
        execute(sql, [*plan.columns.values(), charter_id])
    if plan.folder:
        execute("INSERT OR IGNORE INTO origins VALUES (?, ?)", [charter_id, plan.folder])
    if plan.text is not None:
        execute("UPDATE texts SET catalogue_text = ? WHERE charter_id = ?", [plan.text, charter_id])
    if plan.metadata is not None:
        fields = json.dumps(plan.metadata, ensure_ascii=False)
        execute("REPLACE INTO metadata VALUES (?, ?)", [charter_id, fields])
    if plan.pages is not None:
        set_pages(db, charter_id, plan.pages)
    return charter_id


def set_pages(db: Connection, charter_id: int, pages: Sequence[NamedImage]) -> None:
    db.execute("DELETE FROM pages WHERE charter_id = ?", [charter_id])
    db.executemany(
        """INSERT INTO pages (charter_id, position, image_hash, name, width, height)
        VALUES (?, ?, ?, ?, ?, ?)""",
        [(charter_id, position, *page) for position, page in enumerate(pages, 1)],
    )


class SavedImage(NamedTuple):
    image_hash: str
    width: int
    height: int
    blank: bool


def images_of_file(db: Connection, file_hash: str) -> list[SavedImage] | None:
    row = db.execute("SELECT pages FROM scans WHERE file_hash = ?", [file_hash]).fetchone()
    return [SavedImage(*page) for page in json.loads(row[0])] if row else None


def remember_files(db: Connection, files: Mapping[str, Sequence[SavedImage]]) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO scans VALUES (?, ?)",
        [(file_hash, json.dumps(pages)) for file_hash, pages in files.items()],
    )


class SeenIds:
    """The ids that one import has met. They go to a scratch file, to keep its memory flat."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute(
            """CREATE TABLE seen (id, scope, place, date, text, images, PRIMARY KEY (id, scope))
            WITHOUT ROWID"""
        )

    def rival(
        self, reference: str, scope: str, place: str, marks: Sequence[int | None]
    ) -> tuple[str, str] | None:
        """Note an id, or give the scope and place of an earlier use that rules this one out.

        That is one in the same scope, or with another mark for its date, text or images.
        """
        rival: tuple[str, str] | None = self._db.execute(
            """SELECT scope, place FROM seen
            WHERE id = ? AND (scope = ? OR date != ? OR text != ? OR images != ?)""",
            [reference, scope, *marks],
        ).fetchone()
        if not rival:
            row = [reference, scope, place, *marks]
            self._db.execute("INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?)", row)
        return rival

    def close(self) -> None:
        self._db.close()
