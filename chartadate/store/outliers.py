"""The charters whose evidence disagrees, read from the current estimates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from sqlite_utils import Database

from chartadate.dates.ranges import YearRange
from chartadate.store.charters import among

# A year began at Christmas, Lady Day or Easter, so a stated year may be one off and still right.
YEAR_STYLE_SLACK = 1
# A very wide interval is at least this long, and half as long again as the collection's usual.
VERY_WIDE_YEARS = 80


class Doubt(Enum):
    DATE = "Unlikely date"
    SCRIPT = "Script against wording"
    CROWD = "Volunteers against model"
    STATED = "Stated year against catalogue"
    WIDE = "Very uncertain"
    UNDATED = "Undated"

    @classmethod
    def named(cls, name: str | None) -> "Doubt | None":
        """The doubt that a link names, as in ?queue=script."""
        return cls.__members__.get((name or "").upper())


def _gap(first: str, second: str) -> str:
    """The years between two 90% intervals; not positive if they overlap."""
    return f"max(e.{first}_low90 - e.{second}_high90, e.{second}_low90 - e.{first}_high90)"


def _beyond_date(low: str, high: str) -> str:
    return f"max(coalesce(c.year_min - {high}, 0), coalesce({low} - c.year_max, 0))"


_STATED_GAP = _beyond_date("e.stated_year", "e.stated_year")
_WIDTH = "e.high90 - e.low90"
_USUAL_WIDTH = "(SELECT avg(high90 - low90) FROM current_estimates)"
_MISS = _beyond_date("e.model_estimate", "e.model_estimate")
_TEXT_SIDES_WITH_MODEL = f"abs(e.stated_year - e.model_estimate) < {_MISS}"
# How improbable the date is, in nats. A near miss of a sharp posterior is more often the model's
# fault than the catalogue's, so the first 40 years of distance count too. So does the year in the
# text, a witness that the model never hears.
_SUSPICION = f"""e.surprise + min({_MISS}, 40) / 8.0 + CASE
    WHEN e.stated_year IS NULL THEN 0
    WHEN {_STATED_GAP} <= {YEAR_STYLE_SLACK} THEN -3
    WHEN {_TEXT_SIDES_WITH_MODEL} THEN 3
    ELSE 0 END"""
# Under a wide posterior every single year is improbable, so that alone is no ground for doubt.
_UNLIKELY = f"""({_beyond_date("e.model_low90", "e.model_high90")} > 0 OR {_SUSPICION} >= 7.5
    AND (abs(e.percentile - 0.5) > 0.35 OR {_TEXT_SIDES_WITH_MODEL}
        AND {_STATED_GAP} > {YEAR_STYLE_SLACK})) IS TRUE"""

# For each doubt: when it applies, and the order from most pressing to least.
_DOUBTS = {
    Doubt.DATE: (_UNLIKELY, f"{_SUSPICION} DESC"),
    Doubt.SCRIPT: (f"{_gap('image', 'language')} > 0", f"{_gap('image', 'language')} DESC"),
    Doubt.CROWD: (f"{_gap('crowd', 'model')} > 0", f"{_gap('crowd', 'model')} DESC"),
    Doubt.STATED: (
        f"{_STATED_GAP} > {YEAR_STYLE_SLACK}",
        f"e.stated_year BETWEEN e.model_low90 AND e.model_high90 DESC, {_STATED_GAP} DESC",
    ),
    Doubt.WIDE: (f"{_WIDTH} >= max({VERY_WIDE_YEARS}, 1.5 * {_USUAL_WIDTH})", f"{_WIDTH} DESC"),
    Doubt.UNDATED: ("coalesce(c.year_min, c.year_max) IS NULL AND e.estimate IS NOT NULL", _WIDTH),
}
_ESTIMATED = "current_estimates e CROSS JOIN active_charters c ON c.id = e.charter_id"
# The wording and hand of a known copy or forgery are expected to disagree with its date.
_SETTLED = """(c.id IN (SELECT charter_id FROM settling_decisions)
    OR c.tradition != 'original' AND coalesce(c.year_min, c.year_max) IS NOT NULL)"""


@dataclass(frozen=True)
class Opinion:
    """Where one kind of evidence puts a charter."""

    year: int
    years: YearRange  # the 90% interval


@dataclass(frozen=True)
class Findings:
    """All that the current estimate says for or against a charter's date."""

    doubts: tuple[Doubt, ...]
    surprise: float | None
    stated_year: int | None
    guess_count: int
    combined: Opinion | None
    model: Opinion | None
    language: Opinion | None
    image: Opinion | None
    crowd: Opinion | None


def count_doubts(db: Database, settled: bool = False) -> dict[Doubt, int]:
    counts = ", ".join(f"total({condition})" for condition, _ in _DOUBTS.values())
    row = db.execute(f"SELECT {counts} FROM {_ESTIMATED} WHERE ? OR NOT {_SETTLED}", [settled])
    return dict(zip(_DOUBTS, map(int, row.fetchone()), strict=True))


def doubted_charters(db: Database, doubt: Doubt, settled: bool = False) -> list[int]:
    """The queue for one doubt. With `settled`, those already dealt with stay in it."""
    condition, order = _DOUBTS[doubt]
    rows = db.execute(
        f"""SELECT c.id FROM {_ESTIMATED} WHERE {condition} AND (? OR NOT {_SETTLED})
        ORDER BY {order}, c.id""",
        [settled],
    )
    return [charter_id for (charter_id,) in rows]


def ranked_charters(db: Database) -> list[int]:
    """Every dated charter with an estimate: the queue, the unremarkable, then the settled."""
    rows = db.execute(
        f"""SELECT c.id FROM {_ESTIMATED} WHERE e.surprise IS NOT NULL
        ORDER BY {_SETTLED}, {_UNLIKELY} DESC, {_SUSPICION} DESC, c.id"""
    )
    return [charter_id for (charter_id,) in rows]


def findings_of(db: Database, ids: Iterable[int]) -> dict[int, Findings]:
    sources = ("", "model_", "language_", "image_", "crowd_")
    opinions = ", ".join(f"e.{name}estimate, e.{name}low90, e.{name}high90" for name in sources)
    doubts = ", ".join(condition for condition, _ in _DOUBTS.values())
    condition, parameters = among("c.id", ids)
    rows = db.execute(
        f"""SELECT c.id, e.surprise, e.stated_year, e.guess_count, {opinions}, {doubts}
        FROM {_ESTIMATED} WHERE {condition}""",
        parameters,
    )
    first_doubt = 3 * len(sources)
    return {
        charter_id: Findings(
            tuple(doubt for doubt, held in zip(_DOUBTS, rest[first_doubt:], strict=True) if held),
            surprise,
            stated_year,
            guess_count,
            *(_opinion(rest[at : at + 3]) for at in range(0, first_doubt, 3)),
        )
        for charter_id, surprise, stated_year, guess_count, *rest in rows
    }


def _opinion(years: Sequence[int]) -> Opinion | None:
    return None if years[0] is None else Opinion(years[0], YearRange(years[1], years[2]))
