"""The list of photographs that are to be fetched from the web."""

import json
import time
from dataclasses import dataclass, fields
from sqlite3 import Connection

from chartadate.formats.records import CanvasImage, WebImage
from chartadate.store.importing.catalogue import SavedImage


@dataclass(frozen=True, slots=True)
class Wanted:
    charter_id: int
    reference: str
    has_text: bool
    page_count: int
    images: list[WebImage]
    public_only: bool
    listed: str  # the images as they are stored


def resume(db: Connection, charter_id: int, *, public_only: bool) -> None:
    """Put a listed charter's photographs among those that this import fetches."""
    db.execute(
        """UPDATE photographs SET public_only = ?, listed_at = ?, state = 'wanted'
        WHERE charter_id = ?""",
        [public_only, time.time(), charter_id],
    )


def want_again(db: Connection) -> None:
    """Put back on the list those that failed, and those that the archive did not have."""
    db.execute("UPDATE photographs SET state = 'wanted' WHERE state IN ('failed', 'absent')")


def counts(db: Connection, since: float = 0) -> dict[str, int]:
    """How many charters' photographs are wanted, fetched, absent and failed."""
    sql = """SELECT state, count(*) FROM photographs CROSS JOIN active_charters ON id = charter_id
        WHERE listed_at >= ? GROUP BY state"""
    found = dict(db.execute(sql, [since]))
    return {state: found.get(state, 0) for state in ("wanted", "fetched", "absent", "failed")}


def next_wanted(db: Connection, after: int, since: float) -> Wanted | None:
    row = db.execute(
        """SELECT id, reference, text_length > 0, page_count, images, public_only
        FROM photographs CROSS JOIN active_charters ON id = charter_id
        WHERE state = 'wanted' AND charter_id > ? AND listed_at >= ? ORDER BY charter_id LIMIT 1""",
        [after, since],
    ).fetchone()
    if row is None:
        return None
    plain = len(fields(WebImage))
    images = [(CanvasImage if image[plain:] else WebImage)(*image) for image in json.loads(row[4])]
    return Wanted(row[0], row[1], bool(row[2]), row[3], images, bool(row[5]), row[4])


def downloaded(db: Connection, charter_id: int) -> dict[str, list[SavedImage]]:
    rows = db.execute("SELECT address, pages FROM downloads WHERE charter_id = ?", [charter_id])
    return {address: [SavedImage(*page) for page in json.loads(pages)] for address, pages in rows}


def note_download(db: Connection, charter_id: int, address: str, pages: list[SavedImage]) -> None:
    db.execute("REPLACE INTO downloads VALUES (?, ?, ?)", [charter_id, address, json.dumps(pages)])


def settle(db: Connection, wanted: Wanted, state: str) -> bool:
    """Record how it went. False if an import has changed the charter's images meanwhile."""
    if state != "failed":
        db.execute("DELETE FROM downloads WHERE charter_id = ?", [wanted.charter_id])
    sql = "UPDATE photographs SET state = ? WHERE charter_id = ? AND images = ?"
    return bool(db.execute(sql, [state, wanted.charter_id, wanted.listed]).rowcount)
