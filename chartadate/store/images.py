"""Looking page images up."""

from sqlite_utils import Database

from chartadate.store.charters import Page


def image_size(db: Database, image_hash: str) -> tuple[int, int] | None:
    """The upright width and height, if any charter has this image."""
    sql = "SELECT width, height FROM pages WHERE image_hash = ? LIMIT 1"
    return db.execute(sql, [image_hash]).fetchone()


def first_page(db: Database) -> Page | None:
    """The first page of the first active charter that has any."""
    row = db.execute(
        """SELECT charter_id, position, image_hash, name, width, height
        FROM pages CROSS JOIN active_charters ON id = charter_id
        ORDER BY charter_id, position LIMIT 1"""
    ).fetchone()
    return Page(*row) if row else None
