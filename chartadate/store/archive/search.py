"""The full-text index, and conditions that use it."""

import json
from collections.abc import Container, Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from chartadate.store.charters import among

IndexRow = tuple[int, str, str, str]  # a charter, and its words in each of ALL_WORDS
ALL_WORDS = ("details", "wording", "private")
PUBLIC_WORDS = ("details", "wording")


def backlog(db: Connection) -> dict[int, list[int]]:
    """The charters whose entries are out of date, each with the notes that say so."""
    sql = "SELECT charter_id, json_group_array(id) FROM search_backlog GROUP BY charter_id"
    return {charter_id: json.loads(notes) for charter_id, notes in db.execute(sql)}


def still_noted(db: Connection, notes: Iterable[int]) -> set[int]:
    """The charters of those notes that nobody has dealt with yet."""
    sql = "SELECT charter_id FROM search_backlog WHERE id IN (SELECT value FROM json_each(?))"
    return {charter_id for (charter_id,) in db.execute(sql, [json.dumps(list(notes))])}


class Phrase(NamedTuple):
    """Words to look for, joined by spaces."""

    written: str
    levelled: str
    unfinished: bool
    exact: bool
    unstable: bool  # the rest of its last word may change how that begins when levelled


def note_column(db: Connection, name: str) -> None:
    """Have the charters that fill one of the catalogue's other columns indexed again."""
    db.execute(
        """INSERT INTO search_backlog (charter_id)
        SELECT charter_id FROM metadata, json_each(fields) AS field WHERE field.key = ?""",
        [name],
    )


def searchable(db: Connection, ids: Iterable[int], public: Container[str]) -> list[IndexRow]:
    """What there is to index, given the catalogue's other columns that are public."""
    rows = db.execute(
        """SELECT c.id, t.text, coalesce(m.fields, '{}'), c.reference, c.place, c.hand, c.group_name
        FROM charters c JOIN texts t ON t.charter_id = c.id
        LEFT JOIN metadata m ON m.charter_id = c.id
        WHERE c.id IN (SELECT value FROM json_each(?)) ORDER BY c.id""",
        [json.dumps(list(ids))],
    )
    found = []
    for key, text, fields, *details in rows:
        private: list[str] = []
        for name, value in json.loads(fields).items():
            (details if name in public else private).append(str(value))
        found.append((key, " ".join(details), text, " ".join(private)))
    return found


def indexed_words(db: Connection, ids: Iterable[int]) -> list[IndexRow]:
    condition, parameters = among("charter_id", ids)
    return db.execute(f"SELECT * FROM search_words WHERE {condition}", parameters).fetchall()


def write_index(
    db: Connection, written: Iterable[IndexRow], old: Iterable[IndexRow], new: Iterable[IndexRow]
) -> None:
    """Keep the words as written, and in the index replace the `old` levelled ones by the `new`."""
    insert = "INSERT INTO search_index (search_index, rowid, details, wording, private) VALUES"
    db.executemany(f"{insert} ('delete', ?, ?, ?, ?)", old)
    db.executemany(f"{insert} (NULL, ?, ?, ?, ?)", new)
    db.executemany("REPLACE INTO search_words VALUES (?, ?, ?, ?)", written)


def clear_notes(db: Connection, notes: Iterable[int]) -> None:
    db.executemany("DELETE FROM search_backlog WHERE id = ?", [(note,) for note in notes])


def holding(phrase: Phrase, columns: Sequence[str]) -> tuple[str, list[str]]:
    """A query for the ids of the charters that hold the phrase, and its parameters."""
    # Words are letters and digits only, so nothing in them is FTS5 syntax.
    match = f'{{{" ".join(columns)}}}: "{phrase.levelled}"' + "*" * phrase.unfinished
    indexed = "SELECT rowid FROM search_index WHERE search_index MATCH ?"
    found = " OR ".join(f"instr({column}, ?)" for column in columns)
    written = f"SELECT charter_id FROM search_words WHERE ({found})"
    needles = [f" {phrase.written}" + " " * (not phrase.unfinished)] * len(columns)
    if phrase.exact and phrase.unstable:
        return written, needles
    if phrase.exact:
        return f"{written} AND charter_id IN ({indexed})", [*needles, match]
    if phrase.unstable:
        return f"{written} UNION {indexed}", [*needles, match]
    return indexed, [match]


def use_by_year(
    db: Connection, phrase: Phrase, leave_out: int | None
) -> list[tuple[int, int, int]]:
    """For each year: its dated originals that have a text, and how many of them use the phrase."""
    query, parameters = holding(phrase, ["wording"])
    return db.execute(
        f"""SELECT (year_min + year_max) / 2 AS year, count(*), sum(id IN ({query}))
        FROM active_charters WHERE year IS NOT NULL AND tradition = 'original' AND text_length > 0
            AND id IS NOT ?
        GROUP BY year ORDER BY year""",
        [*parameters, leave_out],
    ).fetchall()
