"""Writing what catalogues say. The columns of volunteers and of decisions are never touched."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from sqlite3 import Connection
from typing import Any, NamedTuple

from chartadate.dates.ranges import YearRange
from chartadate.formats.records import WebImage
from chartadate.store.archive.decisions import Choice
from chartadate.store.archive.withdrawals import WORKED_ON

# What catalogues say of a charter that none has described. The log keeps values by these names.
BLANK: Mapping[str, Any] = {
    **dict.fromkeys(("date", "text", "language", "place", "hand", "group"), ""),
    **{"year_min": None, "year_max": None, "tradition": "original", "taken_back": 0},
    **{"details": {}, "pages": [], "photographs": None},
}
COLUMN_OF_FIELD = {
    "date": "catalogue_date",
    "year_min": "catalogue_min",
    "year_max": "catalogue_max",
    "tradition": "catalogue_tradition",
    "language": "language",
    "place": "place",
    "hand": "hand",
    "group": "group_name",
    "taken_back": "taken_back",
}
as_json = json.JSONEncoder(ensure_ascii=False).encode
_HELD = f"""SELECT id, withdrawn, coalesce(folder, ''), crowd_text, decided_date, decided_tradition,
        year_min, year_max, page_count, fields, images, public_only, listed_at, state,
        catalogue_text, {", ".join(COLUMN_OF_FIELD.values())}
    FROM charters JOIN texts ON texts.charter_id = id
    LEFT JOIN metadata ON metadata.charter_id = id
    LEFT JOIN origins ON origins.charter_id = id
    LEFT JOIN photographs ON photographs.charter_id = id
    WHERE practice = ? AND reference = ?"""


class NamedImage(NamedTuple):
    image_hash: str
    name: str
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class CatalogueEntry:
    """A checked charter. Whatever is absent or None here stays as it is in the collection."""

    reference: str
    fields: Mapping[str, str]  # by the names in BLANK
    years: YearRange | None
    pages: Sequence[NamedImage] | None
    metadata: Mapping[str, str]
    folder: str = ""
    web_images: Sequence[WebImage] = ()
    exported: bool = False
    decisions: Sequence[tuple[Choice, str]] = ()  # that an export carries, each with its note
    # By field: the catalogue's own word, where an export gives people's work in its place.
    overruled: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class HeldCharter:
    """What the collection has under an id."""

    id: int | None = None
    values: Mapping[str, Any] = field(default_factory=lambda: BLANK)  # the catalogue's
    work: Mapping[str, str] = field(default_factory=dict)  # people's, which counts instead
    years: YearRange | None = None  # as they count
    folder: str = ""
    withdrawn: bool = False
    # The id is free: it was never used, or its import was undone before anybody worked on it.
    vacant: bool = True


@dataclass(frozen=True, slots=True)
class ImportPlan:
    """The values that saving an entry would change."""

    charter_id: int | None
    before: dict[str, Any]
    after: dict[str, Any]


_UNUSED = HeldCharter()


def _find(db: Connection, reference: str, practice: bool) -> HeldCharter:
    row = db.execute(_HELD, [practice, reference]).fetchone()
    if row is None:
        return _UNUSED
    key, withdrawn, folder, text, date, tradition, low, high, page_count, details = row[:10]
    sql = "SELECT image_hash, name, width, height FROM pages WHERE charter_id = ? ORDER BY position"
    values = dict(zip(("text", *COLUMN_OF_FIELD), row[14:], strict=True))
    values["details"] = json.loads(details) if details else {}
    values["pages"] = db.execute(sql, [key]).fetchall() if page_count else []
    values["photographs"] = row[10:14] if row[10] else None
    work = {"text": text, "date": date, "tradition": tradition}
    work = {name: value for name, value in work.items() if value is not None}
    sql = f"SELECT 1 FROM charters c WHERE id = ? AND NOT {WORKED_ON}"
    vacant = bool(values["taken_back"] and db.execute(sql, [key]).fetchone())
    return HeldCharter(key, values, work, YearRange.of(low, high), folder, withdrawn, vacant)


def identify(db: Connection, entry: CatalogueEntry, practice: bool) -> tuple[str, HeldCharter]:
    """The id that the entry gets, and what the collection has under it."""
    if not entry.folder:
        return entry.reference, _find(db, entry.reference, practice)
    # 001.jpg of another folder is another charter, not a new scan of this one.
    short = entry.reference.removeprefix(f"{entry.folder}/")
    long = f"{entry.folder}/{short}"
    if not (in_folder := _find(db, long, practice)).vacant:
        return long, in_folder
    if entry.pages:
        showing = _showing(db, entry.pages[0].image_hash)
        namesakes = [name for name in showing if name.rpartition("/")[2] == short]
        if same := next(_holding(db, namesakes, practice), None):
            return same
    old = _find(db, short, practice)
    text = entry.fields.get("text")
    if text and text == old.values["text"] and not (old.folder or old.vacant or entry.pages):
        return short, old  # it came in before its name was known to recur
    clashes = (entry.pages and old.values["pages"]) or (text and old.values["text"])
    folder = "" if old.vacant else old.folder
    free = short == entry.reference and not (clashes and folder)
    return (short, old) if free or folder == entry.folder else (long, in_folder)


def _showing(db: Connection, image_hash: str) -> list[str]:
    sql = "SELECT reference FROM pages JOIN charters ON id = charter_id WHERE image_hash = ?"
    return [name for (name,) in db.execute(sql, [image_hash])]


def _holding(db: Connection, ids: list[str], practice: bool) -> Iterator[tuple[str, HeldCharter]]:
    return ((name, held) for name in ids if not (held := _find(db, name, practice)).vacant)


def holding_image(
    db: Connection, image_hash: str, practice: bool
) -> Iterator[tuple[str, HeldCharter]]:
    return _holding(db, _showing(db, image_hash), practice)


def holding_ids(
    db: Connection, ids: list[str], practice: bool
) -> Iterator[tuple[str, HeldCharter]]:
    """The charters that have any of these ids, in their order."""
    sql = """SELECT reference FROM json_each(?) CROSS JOIN charters
        ON practice = ? AND reference = value"""
    return _holding(db, [name for (name,) in db.execute(sql, [as_json(ids), practice])], practice)


def recurs(db: Connection, reference: str) -> bool:
    """Whether another folder's file had this name too, and so got a longer id."""
    sql = """SELECT 1 FROM origins JOIN charters ON id = charter_id
        WHERE reference = folder || '/' || ? AND NOT taken_back"""
    return db.execute(sql, [reference]).fetchone() is not None


def plan_entry(entry: CatalogueEntry, held: HeldCharter, *, public_only: bool) -> ImportPlan:
    old = held.values
    new = {**(BLANK if held.vacant else old), **entry.fields, "taken_back": 0}
    if "date" in entry.fields:
        years = entry.years
        new["year_min"], new["year_max"] = (years.low, years.high) if years else (None, None)
    new["details"] = {k: value for k, value in (new["details"] | entry.metadata).items() if value}
    if entry.pages and [page[0] for page in entry.pages] != [page[0] for page in new["pages"]]:
        # A late download must not replace pages that now come from files.
        new["pages"], new["photographs"] = entry.pages, None
    if entry.web_images:
        listed = json.dumps([astuple(image) for image in entry.web_images])
        if old["photographs"] and old["photographs"][0] == listed:
            new["pages"], new["photographs"] = old["pages"], old["photographs"]
        else:
            new["photographs"] = (listed, public_only, time.time(), "wanted")
    after = {name: value for name, value in new.items() if value != old[name]}
    before = {name: old[name] for name in after}
    if "photographs" in after:
        before["pages"] = old["pages"]  # which the download will replace
    return ImportPlan(held.id, before, after)


def apply_plan(db: Connection, reference: str, plan: ImportPlan, *, practice: bool) -> int:
    """Carry out a plan made in this transaction, and return the charter's id."""
    charter_id, values = plan.charter_id, dict(plan.after)
    if charter_id is None:
        row = {column: values.pop(k) for k, column in COLUMN_OF_FIELD.items() if k in values}
        row |= {"reference": reference, "practice": practice}
        sql = f"INSERT INTO charters ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        charter_id = int(db.execute(sql, list(row.values())).lastrowid or 0)
    write_values(db, charter_id, values)
    return charter_id


def write_values(db: Connection, charter_id: int, values: Mapping[str, Any]) -> None:
    if row := {column: values[k] for k, column in COLUMN_OF_FIELD.items() if k in values}:
        sql = f"UPDATE charters SET {', '.join(f'{name} = ?' for name in row)} WHERE id = ?"
        db.execute(sql, [*row.values(), charter_id])
    if "text" in values:
        sql = "UPDATE texts SET catalogue_text = ? WHERE charter_id = ?"
        db.execute(sql, [values["text"], charter_id])
    if "details" in values:
        db.execute("REPLACE INTO metadata VALUES (?, ?)", [charter_id, as_json(values["details"])])
    if "pages" in values:
        set_pages(db, charter_id, values["pages"])
    if "photographs" in values:
        db.execute("DELETE FROM photographs WHERE charter_id = ?", [charter_id])
        if listed := values["photographs"]:
            db.execute("INSERT INTO photographs VALUES (?, ?, ?, ?, ?)", [charter_id, *listed])


def set_origin(db: Connection, charter_id: int, folder: str) -> None:
    db.execute("REPLACE INTO origins VALUES (?, ?)", [charter_id, folder])


def texts_by_people(db: Connection, held: HeldCharter) -> list[str]:
    """Every text that volunteers and reviewers have ever given the charter."""
    rows = db.execute(
        """SELECT text FROM versions WHERE charter_id = ?1 AND text != ''
        UNION ALL SELECT text FROM former_consensus WHERE charter_id = ?1""",
        [held.id],
    )
    return [text for (text,) in rows]


def hand_was_studied(db: Connection, charter_id: int | None = None) -> bool:
    """Whether anybody here has named a hand or judged a match, in this charter or in any."""
    sql = """SELECT 1 FROM sample_notes WHERE kind = 'hand' AND (?1 IS NULL OR charter_id = ?1)
        UNION ALL SELECT 1 FROM hand_verdicts
        WHERE ?1 IS NULL OR ?1 IN (charter_id, other_charter_id)"""
    return db.execute(sql, [charter_id]).fetchone() is not None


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
        "REPLACE INTO scans VALUES (?, ?)",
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
