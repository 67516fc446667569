"""The archivist's settings for a collection."""

import json
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Generic, TypeVar, cast

Value = TypeVar("Value")


@dataclass(frozen=True)
class Setting(Generic[Value]):
    """A named JSON value, declared beside the workflow that it steers."""

    name: str
    default: Value

    def read(self, db: Connection) -> Value:
        row = db.execute("SELECT value FROM settings WHERE name = ?", [self.name]).fetchone()
        return cast(Value, json.loads(row[0])) if row else self.default

    def write(self, db: Connection, value: Value) -> None:
        db.execute("REPLACE INTO settings VALUES (?, ?)", [self.name, json.dumps(value)])
