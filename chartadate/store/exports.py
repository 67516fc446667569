"""What exports read in bulk."""

from collections.abc import Iterator
from typing import Any

from sqlite_utils import Database

ESTIMATE_COLUMNS = (
    *("id", "estimate", "mean", "low50", "high50", "low90", "high90", "year_min", "year_max"),
    *("date", "tradition", "language_estimate", "image_estimate", "guesses", "why_no_estimate"),
    "accepted_estimate",
)


def active_ids(db: Database) -> list[int]:
    return [key for (key,) in db.execute("SELECT id FROM active_charters ORDER BY id")]


def metadata_names(db: Database) -> list[str]:
    """The catalogues' other columns, in alphabetical order."""
    rows = db.execute(
        """SELECT DISTINCT field.key FROM active_charters c
        JOIN metadata ON charter_id = c.id, json_each(fields) AS field"""
    )
    return sorted((name for (name,) in rows), key=lambda name: (name.casefold(), name))


def estimate_rows(db: Database) -> Iterator[tuple[Any, ...]]:
    """A row of ESTIMATE_COLUMNS for each charter."""
    return db.execute(
        """SELECT reference, estimate, round(mean, 1), low50, high50, low90, high90,
            year_min, year_max, date, tradition, language_estimate, image_estimate,
            guess_count, no_basis, accepted
        FROM active_charters c LEFT JOIN current_estimates ON charter_id = c.id
        LEFT JOIN (
            SELECT charter_id AS id, value AS accepted FROM settling_decisions WHERE kind = 'accept'
        ) USING (id)
        ORDER BY c.id"""
    )


def estimated_years(db: Database) -> dict[int, tuple[int, int, int]]:
    """Each estimated charter's median year and the ends of its 90% interval."""
    rows = db.execute(
        """SELECT charter_id, estimate, low90, high90 FROM current_estimates
        WHERE estimate IS NOT NULL"""
    )
    return {charter_id: (year, low, high) for charter_id, year, low, high in rows}
