"""Each model's estimates and curves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

from chartadate.dates.caveats import Caveat
from chartadate.dates.ranges import YearEstimate
from chartadate.store.charters import among

ESTIMATE_COLUMNS = (
    *("id", "estimate", "mean", "low50", "high50", "low90", "high90", "year_min", "year_max"),
    *("date", "tradition", "language_estimate", "image_estimate", "guesses", "why_no_estimate"),
    "accepted_estimate",
)


class StoredCurves(NamedTuple):
    fingerprint: bytes
    no_basis: str
    packed: bytes
    caveats: int


def save_curves(db: Connection, curves: Iterable[tuple[int, int, StoredCurves]]) -> None:
    """Each with its model and its charter. Unchanged ones cost no write."""
    db.executemany(
        """INSERT INTO curves VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
        SET fingerprint = ?3, no_basis = ?4, packed = ?5, caveats = ?6 WHERE fingerprint != ?3""",
        [(model_id, charter_id, *stored) for model_id, charter_id, stored in curves],
    )


def read_curves(db: Connection, model_id: int, ids: Iterable[int]) -> dict[int, StoredCurves]:
    condition, parameters = among("charter_id", ids)
    rows = db.execute(
        f"""SELECT charter_id, fingerprint, no_basis, packed, caveats FROM curves
        WHERE run_id = ? AND {condition}""",
        [model_id, *parameters],
    )
    return {charter_id: StoredCurves(*stored) for charter_id, *stored in rows}


def save_rows(db: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    """Add or update rows that share their columns. Unchanged rows cost no write."""
    if not rows:
        return
    columns = ", ".join(rows[0])
    incoming = ", ".join(f"excluded.{column}" for column in rows[0])
    db.executemany(
        f"""INSERT INTO estimates ({columns}) VALUES ({", ".join("?" * len(rows[0]))})
        ON CONFLICT DO UPDATE SET ({columns}) = ({incoming})
        WHERE ({columns}) IS NOT ({incoming})""",
        [tuple(row.values()) for row in rows],
    )


def _changed_since(db: Connection, revision_column: str) -> list[int]:
    rows = db.execute(
        f"""SELECT c.id FROM active_charters c
        LEFT JOIN estimates e ON e.run_id = (SELECT id FROM current_run) AND e.charter_id = c.id
        WHERE e.{revision_column} IS NOT c.revision"""
    )
    return [charter_id for (charter_id,) in rows]


def stale_estimates(db: Connection) -> list[int]:
    """The charters that have changed since the current model last dated them, and the others of
    their groups, which may now have more to hold out."""
    condition, parameters = among("id", changed := _changed_since(db, "revision"))
    rows = db.execute(
        f"""SELECT id FROM active_charters WHERE group_name IN
        (SELECT group_name FROM charters WHERE {condition} AND group_name != '')""",
        parameters,
    )
    return sorted({*changed, *(key for (key,) in rows)})


def with_caveat(db: Connection, caveat: Caveat) -> list[int]:
    rows = db.execute(
        """SELECT id FROM current_estimates CROSS JOIN active_charters ON id = charter_id
        WHERE caveats & ?""",
        [int(caveat)],
    )
    return [key for (key,) in rows]


def undatable_rows(db: Connection, model_id: int) -> list[tuple[Any, ...]]:
    """Dated originals with evidence that the model refused or finds too uncertain: whether it
    refused, and the language, place and year."""
    return db.execute(
        f"""SELECT e.model_estimate IS NULL, c.language, c.place, (c.year_min + c.year_max) / 2.0
        FROM estimates e JOIN active_charters c ON c.id = e.charter_id
        WHERE e.run_id = ? AND c.tradition = 'original' AND c.year_min + c.year_max IS NOT NULL
            AND iif(e.model_estimate IS NULL, c.text_length + c.page_count,
                e.caveats & {Caveat.TOO_UNCERTAIN:d})""",
        [model_id],
    ).fetchall()


def unlearned_count(db: Connection) -> int:
    """How many charters are new, changed or withdrawn since the current model was trained."""
    [(withdrawn,)] = db.execute(
        """SELECT count(trained_revision) FROM charters CROSS JOIN current_estimates
        ON charter_id = id WHERE withdrawn OR taken_back"""
    )
    return len(_changed_since(db, "trained_revision")) + int(withdrawn)


def work_mark(db: Connection) -> tuple[int, ...]:
    """A value that changes whenever the Model page would."""
    marks = db.execute(
        """SELECT (SELECT id FROM current_run), (SELECT total(revision + 1) FROM active_charters),
        total(revision + 1), total(guess_count), total(estimate) FROM current_estimates"""
    )
    return tuple(int(mark or 0) for mark in marks.fetchone())


def held_out_columns(db: Connection, model_id: int) -> dict[str, tuple[Any, ...]]:
    """The experts' estimates for the originals whose date is closed at both ends, by column."""
    cursor = db.execute(
        """SELECT c.id, c.reference, c.language, c.place, c.text_length, c.year_min, c.year_max,
            e.model_estimate, e.model_mean, e.model_low90, e.model_high90, e.percentile,
            coalesce(e.aided_estimate, e.model_estimate) AS aided_estimate, e.curve_years
        FROM estimates e JOIN active_charters c ON c.id = e.charter_id
        WHERE e.run_id = ? AND e.model_estimate IS NOT NULL AND c.tradition = 'original'
            AND c.year_min IS NOT NULL AND c.year_max IS NOT NULL""",
        [model_id],
    )
    names = [description[0] for description in cursor.description]
    columns = list(zip(*cursor, strict=True)) or [()] * len(names)
    return dict(zip(names, columns, strict=True))


def timeline_rows(db: Connection) -> list[tuple[Any, ...]]:
    """Whether each estimated charter is dated, its language and place, and its quantiles."""
    return db.execute(
        """SELECT coalesce(c.year_min, c.year_max) IS NOT NULL, c.language, c.place,
            min(e.low50, coalesce(e.low90, e.high90 - e.width, e.low50)), e.low50, e.estimate,
            e.high50, max(e.high50, coalesce(e.high90, e.low90 + e.width, e.high50))
        FROM current_estimates e JOIN active_charters c ON c.id = e.charter_id
        WHERE e.estimate IS NOT NULL"""
    ).fetchall()


def delete_some(db: Connection, model_id: int, count: int) -> bool:
    """Delete up to `count` of a model's estimates and curves. False if none were left."""
    deleted = 0
    for table in ("estimates", "curves"):
        deleted += db.execute(
            f"""DELETE FROM {table} WHERE run_id = :run AND charter_id IN
            (SELECT charter_id FROM {table} WHERE run_id = :run LIMIT :count)""",
            {"run": model_id, "count": count},
        ).rowcount
    return deleted > 0


def mark_stale(db: Connection, ids: Iterable[int] | None) -> None:
    """Have these charters' current estimates, or all of them, worked out again."""
    condition, parameters = among("charter_id", ids)
    db.execute(
        f"""UPDATE estimates SET revision = -1
        WHERE run_id = (SELECT id FROM current_run) AND {condition}""",
        parameters,
    )


def estimated_years(db: Connection, ids: Iterable[int] | None = None) -> dict[int, YearEstimate]:
    """The estimate and its 90% interval, for those of the charters that have one."""
    condition, parameters = among("charter_id", ids)
    rows = db.execute(
        f"""SELECT charter_id, estimate, low90, high90, caveats & {Caveat.TOO_UNCERTAIN:d} > 0
        FROM current_estimates
        WHERE estimate IS NOT NULL AND {condition}""",
        parameters,
    )
    return {key: YearEstimate(*figures) for key, *figures in rows}


def estimate_rows(db: Connection) -> Iterator[tuple[Any, ...]]:
    """A row of ESTIMATE_COLUMNS for each charter, and then its caveats."""
    return db.execute(
        """SELECT reference, estimate, round(mean, 1), low50, high50, low90, high90,
            year_min, year_max, date, tradition, language_estimate, image_estimate,
            guess_count, no_basis, accepted, coalesce(caveats, 0)
        FROM active_charters c LEFT JOIN current_estimates ON charter_id = c.id
        LEFT JOIN (
            SELECT charter_id AS id, value AS accepted FROM settling_decisions WHERE kind = 'accept'
        ) USING (id)
        ORDER BY c.id"""
    )


def figure_rows(
    db: Connection, names: Sequence[str], ids: Iterable[int] | None = None
) -> list[tuple[Any, ...]]:
    """Each estimated charter's id, whether doubts about it are settled, and these columns."""
    condition, parameters = ("true", []) if ids is None else among("c.id", ids)
    # The wording and hand of a known copy or forgery are expected to disagree with its date.
    return db.execute(
        f"""SELECT c.id, c.id IN (SELECT charter_id FROM settling_decisions)
            OR tradition != 'original' AND coalesce(year_min, year_max) IS NOT NULL,
            {", ".join(names)}
        FROM current_estimates CROSS JOIN active_charters c ON c.id = charter_id
        WHERE {condition} ORDER BY charter_id""",
        parameters,
    ).fetchall()


def usual_width(db: Connection) -> float:
    return db.execute("SELECT avg(width) FROM current_estimates").fetchone()[0] or 0


def unchanged_since_dated(db: Connection, model_id: int, ids: Iterable[int]) -> set[int]:
    condition, parameters = among("id", ids)
    rows = db.execute(
        f"""SELECT id FROM charters c JOIN estimates e ON run_id = ? AND charter_id = id
        WHERE {condition} AND c.revision IN (e.revision, e.trained_revision)""",
        [model_id, *parameters],
    )
    return {key for (key,) in rows}
