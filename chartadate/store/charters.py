"""Reading charters, their texts and their pages."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlite_utils import Database

from chartadate.dates.ranges import YearRange


@dataclass(frozen=True, slots=True)
class Charter:
    """A charter as it stands after the archivist's decisions."""

    id: int
    reference: str  # the catalogue's own id
    practice: bool
    date: str  # as it was written
    years: YearRange | None
    bound: YearRange | None
    tradition: str
    language: str
    place: str
    hand: str
    group: str
    text_length: int
    page_count: int
    revision: int


@dataclass(frozen=True, slots=True)
class Page:
    charter_id: int
    position: int  # from 1
    image_hash: str
    name: str
    width: int
    height: int


def among(column: str, ids: Iterable[int] | None) -> tuple[str, list[str]]:
    """A condition and its parameters: `column` is one of `ids`, or any active charter."""
    if ids is None:
        return f"{column} IN (SELECT id FROM active_charters)", []
    return f"{column} IN (SELECT value FROM json_each(?))", [json.dumps([int(i) for i in ids])]


def _select(db: Database, condition: str, parameters: list[str]) -> list[Charter]:
    rows = db.execute(
        f"""SELECT id, reference, practice, date, year_min, year_max, bound_min, bound_max,
            tradition, language, place, hand, group_name, text_length, page_count, revision
        FROM active_charters WHERE {condition} ORDER BY id""",
        parameters,
    )
    return [
        Charter(key, name, bool(practice), date, YearRange.of(a, b), YearRange.of(c, d), *rest)
        for key, name, practice, date, a, b, c, d, *rest in rows
    ]


def list_charters(db: Database, ids: Iterable[int] | None = None) -> list[Charter]:
    """The active charters, or those of them in `ids`, in order of arrival."""
    return _select(db, *among("id", ids))


def get_charter(db: Database, charter_id: int) -> Charter | None:
    return next(iter(list_charters(db, [charter_id])), None)


def find_charter(db: Database, reference: str) -> Charter | None:
    return next(iter(_select(db, "practice IN (0, 1) AND reference = ?", [reference])), None)


def texts_of(db: Database, ids: Iterable[int] | None = None) -> dict[int, str]:
    """The text that the model uses for each charter; empty where there is none."""
    condition, parameters = among("charter_id", ids)
    return dict(db.execute(f"SELECT charter_id, text FROM texts WHERE {condition}", parameters))


def pages_of(db: Database, ids: Iterable[int] | None = None) -> dict[int, list[Page]]:
    """The pages of each charter that has any, in order."""
    condition, parameters = among("charter_id", ids)
    pages = defaultdict(list)
    for row in db.execute(
        f"""SELECT charter_id, position, image_hash, name, width, height FROM pages
        WHERE {condition} ORDER BY charter_id, position""",
        parameters,
    ):
        pages[row[0]].append(Page(*row))
    return dict(pages)


def metadata_of(db: Database, ids: Iterable[int] | None = None) -> dict[int, dict[str, str]]:
    """The catalogue's other columns."""
    condition, parameters = among("charter_id", ids)
    rows = db.execute(f"SELECT charter_id, fields FROM metadata WHERE {condition}", parameters)
    return {charter_id: json.loads(fields) for charter_id, fields in rows}


def is_empty(db: Database) -> bool:
    return db.execute("SELECT 1 FROM charters LIMIT 1").fetchone() is None


def is_practice(db: Database) -> bool:
    """Whether the collection holds the practice set and nothing else."""
    return bool(db.execute("SELECT min(practice) FROM charters").fetchone()[0])


def languages(db: Database) -> list[str]:
    return _distinct(db, "language")


def places(db: Database) -> list[str]:
    return _distinct(db, "place")


def _distinct(db: Database, column: str) -> list[str]:
    sql = f"SELECT DISTINCT {column} FROM active_charters WHERE {column} != '' ORDER BY 1"
    return [value for (value,) in db.execute(sql)]


def touch(db: Database, charter_id: int) -> None:
    """Note that evidence kept elsewhere, such as the charter's letter-forms, has changed."""
    db.execute("UPDATE charters SET revision = revision + 1 WHERE id = ?", [charter_id])
