"""Looking a page image up by its hash."""

from sqlite_utils import Database


def image_size(db: Database, image_hash: str) -> tuple[int, int] | None:
    """The upright width and height, if any charter has this image."""
    sql = "SELECT width, height FROM pages WHERE image_hash = ? LIMIT 1"
    return db.execute(sql, [image_hash]).fetchone()
