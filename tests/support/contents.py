"""All that a collection holds, in a form that tests can compare."""

import hashlib
import sqlite3
from contextlib import closing


def contents(folder):
    with closing(sqlite3.connect(folder / "collection.sqlite")) as db:
        tables = db.execute(
            "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE TABLE%'"
        ).fetchall()
        rows = {name: db.execute(f"SELECT * FROM [{name}]").fetchall() for (name,) in tables}
    files = {
        path.relative_to(folder): hashlib.sha256(path.read_bytes()).hexdigest()
        for part in ("images", "models")
        for path in (folder / part).rglob("*")
        if path.is_file()
    }
    return rows, files
