"""Each run's estimates and curves."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlite_utils import Database

from chartadate.store.charters import among

EstimateRow = Mapping[str, Any]


class StoredCurves(NamedTuple):
    fingerprint: bytes
    no_basis: str
    packed: bytes


def save_curves(db: Database, run_id: int, curves: Mapping[int, StoredCurves]) -> None:
    db.conn.executemany(
        "REPLACE INTO curves VALUES (?, ?, ?, ?, ?)",
        [(run_id, charter_id, *stored) for charter_id, stored in curves.items()],
    )


def read_curves(db: Database, run_id: int, ids: Iterable[int]) -> dict[int, StoredCurves]:
    condition, parameters = among("charter_id", ids)
    rows = db.execute(
        f"""SELECT charter_id, fingerprint, no_basis, packed FROM curves
        WHERE run_id = ? AND {condition}""",
        [run_id, *parameters],
    )
    return {charter_id: StoredCurves(*stored) for charter_id, *stored in rows}


def save_estimates(db: Database, rows: Sequence[EstimateRow]) -> None:
    """Add or update rows that share their columns. Unchanged rows cost no write."""
    if not rows:
        return
    columns = ", ".join(rows[0])
    incoming = ", ".join(f"excluded.{column}" for column in rows[0])
    db.conn.executemany(
        f"""INSERT INTO estimates ({columns}) VALUES ({", ".join("?" * len(rows[0]))})
        ON CONFLICT DO UPDATE SET ({columns}) = ({incoming})
        WHERE ({columns}) IS NOT ({incoming})""",
        [tuple(row.values()) for row in rows],
    )


def _changed_since(db: Database, revision_column: str) -> list[int]:
    rows = db.execute(
        f"""SELECT c.id FROM active_charters c
        LEFT JOIN estimates e ON e.run_id = (SELECT id FROM current_run) AND e.charter_id = c.id
        WHERE e.{revision_column} IS NOT c.revision"""
    )
    return [charter_id for (charter_id,) in rows]


def stale_estimates(db: Database) -> list[int]:
    """The charters that have changed since the current model last dated them."""
    return _changed_since(db, "revision")


def unlearned_count(db: Database) -> int:
    """How many charters are new or have changed since the current model was trained."""
    return len(_changed_since(db, "trained_revision"))


def work_mark(db: Database) -> tuple[int, ...]:
    """A value that changes whenever the Model page would."""
    marks = db.execute(
        """SELECT (SELECT id FROM current_run), (SELECT total(revision + 1) FROM active_charters),
        total(revision + 1), total(guess_count), total(estimate) FROM current_estimates"""
    )
    return tuple(int(mark or 0) for mark in marks.fetchone())


def held_out_columns(db: Database, run_id: int) -> dict[str, tuple[Any, ...]]:
    """The experts' estimates for the originals whose date is closed at both ends, by column."""
    cursor = db.execute(
        """SELECT c.id, c.reference, c.language, c.place, c.text_length, c.year_min, c.year_max,
            e.model_estimate, e.model_mean, e.model_low90, e.model_high90, e.percentile,
            coalesce(e.aided_estimate, e.model_estimate) AS aided_estimate, e.curve_years
        FROM estimates e JOIN charters c ON c.id = e.charter_id
        WHERE e.run_id = ? AND e.model_estimate IS NOT NULL AND c.tradition = 'original'
            AND c.year_min IS NOT NULL AND c.year_max IS NOT NULL""",
        [run_id],
    )
    names = [description[0] for description in cursor.description]
    columns = list(zip(*cursor, strict=True)) or [()] * len(names)
    return dict(zip(names, columns, strict=True))


def timeline_rows(db: Database) -> list[tuple[Any, ...]]:
    """Whether each estimated charter is dated, its language and place, and its quantiles."""
    return db.execute(
        """SELECT coalesce(c.year_min, c.year_max) IS NOT NULL, c.language, c.place,
            e.low90, e.low50, e.estimate, e.high50, e.high90
        FROM current_estimates e JOIN charters c ON c.id = e.charter_id
        WHERE e.estimate IS NOT NULL"""
    ).fetchall()


def delete_some(db: Database, run_id: int, count: int) -> bool:
    """Delete up to `count` of a run's estimates and curves. False if none were left."""
    deleted = 0
    for table in ("estimates", "curves"):
        deleted += db.execute(
            f"""DELETE FROM {table} WHERE run_id = :run AND charter_id IN
            (SELECT charter_id FROM {table} WHERE run_id = :run LIMIT :count)""",
            {"run": run_id, "count": count},
        ).rowcount
    return deleted > 0


def mark_stale(db: Database, ids: Iterable[int] | None) -> None:
    """Have these charters' current estimates, or all of them, worked out again."""
    condition, parameters = among("charter_id", ids)
    db.execute(
        f"""UPDATE estimates SET revision = -1
        WHERE run_id = (SELECT id FROM current_run) AND {condition}""",
        parameters,
    )
