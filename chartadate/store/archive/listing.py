"""Choosing and ordering charters for the Collection page."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from sqlite3 import Connection
from typing import Any

from chartadate.dates.ranges import YearRange
from chartadate.store.archive.search import Phrase, holding


class CharterStatus(Enum):
    DATED = "Dated"
    UNDATED = "Undated"
    TRANSCRIBED = "Has a text"
    UNTRANSCRIBED = "Needs a text"
    PHOTOGRAPHED = "Has an image"
    UNPHOTOGRAPHED = "Has no image"
    ORIGINAL = "Original"
    COPY = "Copy"
    FORGERY = "Forgery"
    CONFIRMED = "Date confirmed"
    CORRECTED = "Date corrected"
    BOUNDED = "Has a known bound"
    ACCEPTED = "Estimate accepted"
    SENT_BACK = "Sent back"


class ListOrder(Enum):
    CATALOGUE = "Catalogue order"
    REFERENCE = "Id"
    EARLIEST = "Date, earliest first"
    LATEST = "Date, latest first"
    EARLIEST_ESTIMATE = "Estimate, earliest first"
    LATEST_ESTIMATE = "Estimate, latest first"
    LEAST_CERTAIN = "Least certain first"
    PLACE = "Place"


def _settled_by(kind: str) -> str:
    return f"c.id IN (SELECT charter_id FROM settling_decisions WHERE kind = '{kind}')"


_YEAR = "coalesce(c.year_min, c.year_max)"
_STATUS = {
    CharterStatus.DATED: f"{_YEAR} IS NOT NULL",
    CharterStatus.UNDATED: f"{_YEAR} IS NULL",
    CharterStatus.TRANSCRIBED: "c.text_length > 0",
    CharterStatus.UNTRANSCRIBED: "c.text_length = 0",
    CharterStatus.PHOTOGRAPHED: "c.page_count > 0",
    CharterStatus.UNPHOTOGRAPHED: "c.page_count = 0",
    CharterStatus.ORIGINAL: "c.tradition = 'original'",
    CharterStatus.COPY: "c.tradition = 'copy'",
    CharterStatus.FORGERY: "c.tradition = 'forgery'",
    CharterStatus.CONFIRMED: _settled_by("confirm"),
    CharterStatus.CORRECTED: "c.id IN (SELECT charter_id FROM standing_decisions "
    "WHERE kind = 'correct')",
    CharterStatus.BOUNDED: "coalesce(c.bound_min, c.bound_max) IS NOT NULL",
    CharterStatus.ACCEPTED: _settled_by("accept"),
    CharterStatus.SENT_BACK: _settled_by("send_back"),
}
_ORDER = {
    ListOrder.CATALOGUE: "c.id",
    # By the letters and then the number, so that A9 comes before A10.
    ListOrder.REFERENCE: "rtrim(c.reference, '0123456789') COLLATE NOCASE, length(c.reference), "
    "c.reference",
    ListOrder.EARLIEST: f"{_YEAR} NULLS LAST, c.year_max",
    ListOrder.LATEST: "coalesce(c.year_max, c.year_min) DESC, c.year_min DESC",
    ListOrder.EARLIEST_ESTIMATE: "e.estimate NULLS LAST",
    ListOrder.LATEST_ESTIMATE: "e.estimate DESC",
    ListOrder.LEAST_CERTAIN: "e.width DESC",
    ListOrder.PLACE: "nullif(ltrim(c.place, '[('), '') COLLATE NOCASE NULLS LAST",
}


@dataclass(frozen=True)
class CharterFilter:
    """What a charter must meet to be listed. An empty part allows anything."""

    dated: YearRange | None = None  # the charter's date overlaps these years
    estimated: YearRange | None = None  # its estimate lies in these
    languages: Sequence[str] = ()
    places: Sequence[str] | None = None
    status: CharterStatus | None = None


def select_charters(
    db: Connection,
    phrases: Iterable[Phrase],
    columns: Sequence[str],
    selection: CharterFilter,
    order: ListOrder,
) -> list[int]:
    queries = (holding(phrase, columns) for phrase in phrases)
    where: list[tuple[str, Sequence[Any]]] = [(f"c.id IN ({sql})", given) for sql, given in queries]
    if selection.dated:
        overlap = "coalesce(c.year_max >= ?, 1) AND coalesce(c.year_min <= ?, 1)"
        where.append((f"{_YEAR} IS NOT NULL AND {overlap}", _ends(selection.dated)))
    if selection.estimated:
        inside = "coalesce(e.estimate >= ?, 1) AND coalesce(e.estimate <= ?, 1)"
        where.append((f"e.estimate IS NOT NULL AND {inside}", _ends(selection.estimated)))
    for column, values in ("language", selection.languages or None), ("place", selection.places):
        if values is not None:
            where.append((f"c.{column} IN (SELECT value FROM json_each(?))", [json.dumps(values)]))
    if selection.status:
        where.append((_STATUS[selection.status], []))
    rows = db.execute(
        f"""SELECT c.id FROM active_charters c
        LEFT JOIN current_estimates e ON e.charter_id = c.id
        WHERE {" AND ".join(condition for condition, _ in where) or "true"}
        ORDER BY {_ORDER[order]}, c.id""",
        [value for _, values in where for value in values],
    )
    return [charter_id for (charter_id,) in rows]


def _ends(years: YearRange) -> list[int | None]:
    return [years.low, years.high]
