"""Regions, names of hands, corrected minim heights, and verdicts on matches."""

import time
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, Literal

from chartadate.hands.samples import Crop, Pair, Sample
from chartadate.store.charters import among

NoteKind = Literal["hand", "minim height", "removed"]

# What catalogues write where the scribe is not known. Such charters are not in one hand.
NO_HAND = {"?", "-", "–", "n/a", "unknown", "unidentified", "anonymous"}
REMOVED = "(SELECT region_id FROM current_sample_notes WHERE kind = 'removed' AND value)"


def add_region(db: Connection, charter_id: int, crop: Crop, account_id: int | None) -> Sample:
    [(region_id,)] = db.execute(
        """INSERT INTO regions (charter_id, image_hash, x, y, width, height, account_id, created_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        [charter_id, crop.image_hash, *crop.box, account_id, time.time()],
    )
    return Sample(charter_id, region_id)


def regions(db: Connection, ids: Iterable[int] | None = None) -> dict[Sample, Crop]:
    """The regions that have not been removed, oldest first."""
    condition, parameters = among("charter_id", ids)
    rows = db.execute(
        f"""SELECT charter_id, id, image_hash, x, y, width, height FROM regions
        WHERE {condition} AND id NOT IN {REMOVED} ORDER BY id""",
        parameters,
    )
    return {
        Sample(charter, key): Crop(image, (x, y, w, h)) for charter, key, image, x, y, w, h in rows
    }


def save_note(
    db: Connection,
    kind: NoteKind,
    sample: Sample,
    value: str | float | None,
    account_id: int | None,
) -> None:
    db.execute(
        """INSERT INTO sample_notes (kind, charter_id, region_id, value, account_id, created_at)
        VALUES (?, ?, ?, ?, ?, ?)""",
        [kind, *sample, value, account_id, time.time()],
    )


def notes(db: Connection, kind: NoteKind) -> dict[Sample, Any]:
    rows = db.execute(
        f"""SELECT charter_id, region_id, value
        FROM current_sample_notes AS note CROSS JOIN active_charters c ON c.id = charter_id
        WHERE kind = ? AND value IS NOT NULL AND region_id NOT IN {REMOVED}""",
        [kind],
    )
    return {Sample(charter, region): value for charter, region, value in rows}


def catalogue_hands(db: Connection) -> dict[Sample, str]:
    rows = db.execute("SELECT id, hand FROM active_charters WHERE hand != ''")
    return {Sample(key): hand for key, hand in rows if hand.casefold() not in NO_HAND}


def save_verdict(db: Connection, pair: Pair, same: bool | None, account_id: int | None) -> None:
    db.execute(
        """INSERT INTO hand_verdicts
            (charter_id, region_id, other_charter_id, other_region_id, same, account_id, created_at)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        [*min(pair), *max(pair), same, account_id, time.time()],
    )


def verdicts(db: Connection) -> dict[Pair, bool]:
    """Whether each judged pair is in one hand. The lesser sample is first."""
    rows = db.execute(
        f"""SELECT charter_id, region_id, other_charter_id, other_region_id, same
        FROM current_hand_verdicts CROSS JOIN active_charters a ON a.id = charter_id
        CROSS JOIN active_charters b ON b.id = other_charter_id WHERE same IS NOT NULL
            AND region_id NOT IN {REMOVED} AND other_region_id NOT IN {REMOVED}"""
    )
    return {(Sample(a, b), Sample(c, d)): bool(same) for a, b, c, d, same in rows}


def photographs_stamp(db: Connection) -> tuple[int, ...]:
    """Changes whenever a photograph may have. Revisions only rise, so no change cancels another."""
    sql = "SELECT count(*), sum(id), sum(revision) FROM active_charters WHERE page_count > 0"
    return tuple(db.execute(sql).fetchone())


def region_numbers(db: Connection, ids: Iterable[int]) -> dict[Sample, int]:
    """Each region's number within its charter. Removing one does not renumber the others."""
    condition, parameters = among("charter_id", ids)
    rows = db.execute(
        f"""SELECT charter_id, id, row_number() OVER (PARTITION BY charter_id ORDER BY id)
        FROM regions WHERE {condition}""",
        parameters,
    )
    return {Sample(charter, key): number for charter, key, number in rows}
