"""Reading charters, their texts and their pages."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from chartadate.dates.ranges import YearRange
from chartadate.formats.traditions import Tradition


@dataclass(frozen=True, slots=True)
class Charter:
    """A charter as it stands after the archivist's decisions."""

    id: int
    reference: str  # the catalogue's own id
    practice: bool
    date: str  # as it was written
    years: YearRange | None
    bound: YearRange | None
    tradition: Tradition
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


def _select(
    db: Connection, condition: str, parameters: list[str], source: str = "active_charters"
) -> list[Charter]:
    rows = db.execute(
        f"""SELECT id, reference, practice, date, year_min, year_max, bound_min, bound_max,
            tradition, language, place, hand, group_name, text_length, page_count, revision
        FROM {source} WHERE {condition} ORDER BY id""",
        parameters,
    )
    years, traditions = YearRange.of, {each.value: each for each in Tradition}
    return [
        Charter(key, name, bool(practice), date, years(a, b), years(c, d), traditions[kind], *rest)
        for key, name, practice, date, a, b, c, d, kind, *rest in rows
    ]


def list_charters(db: Connection, ids: Iterable[int] | None = None) -> list[Charter]:
    """The active charters, or those of them in `ids`, in order of arrival."""
    return _select(db, *among("id", ids))


def learned_charters(db: Connection, ids: Iterable[int]) -> list[Charter]:
    """Withdrawn ones too, which a model knows until it is trained again."""
    return _select(db, *among("id", ids), "charters")


def get_charter(db: Connection, charter_id: int) -> Charter | None:
    return next(iter(list_charters(db, [charter_id])), None)


def find_charter(db: Connection, reference: str) -> Charter | None:
    return next(iter(_select(db, "practice IN (0, 1) AND reference = ?", [reference])), None)


def texts_of(db: Connection, ids: Iterable[int] | None = None) -> dict[int, str]:
    """The text that the model uses for each charter; empty where there is none."""
    condition, parameters = among("charter_id", ids)
    return dict(db.execute(f"SELECT charter_id, text FROM texts WHERE {condition}", parameters))


def pages_of(db: Connection, ids: Iterable[int] | None = None) -> dict[int, list[Page]]:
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


def metadata_of(db: Connection, ids: Iterable[int] | None = None) -> dict[int, dict[str, str]]:
    """The catalogue's other columns."""
    condition, parameters = among("charter_id", ids)
    rows = db.execute(f"SELECT charter_id, fields FROM metadata WHERE {condition}", parameters)
    return {charter_id: json.loads(fields) for charter_id, fields in rows}


def is_empty(db: Connection) -> bool:
    return db.execute("SELECT practice FROM active_set").fetchone()[0] is None


def is_practice(db: Connection) -> bool:
    """Whether the collection holds the practice set and nothing else."""
    return bool(db.execute("SELECT practice FROM active_set").fetchone()[0])


def languages(db: Connection) -> list[str]:
    return _distinct(db, "language")


def places(db: Connection) -> list[str]:
    return _distinct(db, "place")


def _distinct(db: Connection, column: str) -> list[str]:
    sql = f"SELECT DISTINCT {column} FROM active_charters WHERE {column} != '' ORDER BY 1"
    return [value for (value,) in db.execute(sql)]


def touch(db: Connection, charter_id: int) -> None:
    """Note that evidence kept elsewhere, such as the charter's letter-forms, has changed."""
    db.execute("UPDATE charters SET revision = revision + 1 WHERE id = ?", [charter_id])


def image_size(db: Connection, image_hash: str) -> tuple[int, int] | None:
    """The upright width and height, if any active charter has this image."""
    sql = """SELECT width, height FROM pages CROSS JOIN active_charters ON id = charter_id
        WHERE image_hash = ? LIMIT 1"""
    return db.execute(sql, [image_hash]).fetchone()


def first_page(db: Connection) -> Page | None:
    """The first page of the first active charter that has any."""
    row = db.execute(
        """SELECT charter_id, position, image_hash, name, width, height
        FROM pages CROSS JOIN active_charters ON id = charter_id
        ORDER BY charter_id, position LIMIT 1"""
    ).fetchone()
    return Page(*row) if row else None


def group_members(db: Connection, groups: Iterable[str]) -> dict[str, list[int]]:
    """The charters in each of these groups of the catalogue."""
    names = list(filter(None, groups))
    sql = """SELECT group_name, json_group_array(id) FROM active_charters
        WHERE group_name IN (SELECT value FROM json_each(?)) GROUP BY 1"""
    rows = db.execute(sql, [json.dumps(names)]) if names else ()
    return {name: json.loads(ids) for name, ids in rows}


def bounds(db: Connection) -> dict[str, YearRange | None]:
    """The known bounds, by the catalogue's id."""
    bounded = _select(db, "coalesce(bound_min, bound_max) IS NOT NULL", [])
    return {charter.reference: charter.bound for charter in bounded}


def overruled_by_decisions(db: Connection) -> dict[int, tuple[str, YearRange | None, str]]:
    """The catalogue's date, years and tradition, for each charter where a decision counts."""
    rows = db.execute(
        """SELECT id, catalogue_date, catalogue_min, catalogue_max, catalogue_tradition
        FROM active_charters WHERE coalesce(decided_date, decided_tradition) IS NOT NULL"""
    )
    return {key: (date, YearRange.of(low, high), kind) for key, date, low, high, kind in rows}


def metadata_names(db: Connection) -> list[str]:
    """The catalogues' other columns, in alphabetical order."""
    rows = db.execute(
        """SELECT DISTINCT field.key FROM active_charters c
        JOIN metadata ON charter_id = c.id, json_each(fields) AS field"""
    )
    return sorted((name for (name,) in rows), key=lambda name: (name.casefold(), name))


def image_hashes(db: Connection) -> dict[int, list[str]]:
    """Every photographed charter's pages. Lighter than `pages_of`, for whole collections."""
    hashes: dict[int, list[str]] = {}
    for key, image in db.execute(
        """SELECT charter_id, image_hash FROM pages
        WHERE +charter_id IN (SELECT id FROM active_charters) ORDER BY charter_id, position"""
    ):
        hashes.setdefault(key, []).append(image)
    return hashes


def references(db: Connection, ids: Iterable[int] | None = None) -> dict[int, str]:
    """The catalogue's id of each charter, in order of arrival."""
    condition, parameters = among("id", ids)
    sql = f"SELECT id, reference FROM active_charters WHERE {condition} ORDER BY id"
    return dict(db.execute(sql, parameters))


def photographed(db: Connection) -> dict[int, str]:
    sql = "SELECT id, reference FROM active_charters WHERE page_count > 0 ORDER BY id"
    return dict(db.execute(sql))


def page_total(db: Connection) -> int:
    return int(db.execute("SELECT total(page_count) FROM active_charters").fetchone()[0])
