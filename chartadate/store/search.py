"""The full-text index, and conditions that use it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from chartadate.features.text.phrases import Term
from chartadate.features.text.spelling import level, written_words


@dataclass(frozen=True)
class Entry:
    """What the index will hold for one charter."""

    charter_id: int
    written: tuple[str, str]  # details and wording
    levelled: tuple[str, str]


def backlog(db: Database) -> dict[int, list[int]]:
    """The charters whose entries are out of date, each with the notes that say so."""
    sql = "SELECT charter_id, json_group_array(id) FROM search_backlog GROUP BY charter_id"
    return {charter_id: json.loads(notes) for charter_id, notes in db.execute(sql)}


def still_noted(db: Database, notes: Iterable[int]) -> set[int]:
    """The charters of those notes that nobody has dealt with yet."""
    sql = "SELECT charter_id FROM search_backlog WHERE id IN (SELECT value FROM json_each(?))"
    return {charter_id for (charter_id,) in db.execute(sql, [json.dumps(list(notes))])}


def read_entries(db: Database, ids: Iterable[int]) -> list[Entry]:
    rows = db.execute(
        """SELECT c.id, t.text, coalesce(m.fields, '{}'), c.reference, c.place, c.hand, c.group_name
        FROM charters c JOIN texts t ON t.charter_id = c.id
        LEFT JOIN metadata m ON m.charter_id = c.id
        WHERE c.id IN (SELECT value FROM json_each(?)) ORDER BY c.id""",
        [json.dumps(list(ids))],
    )
    entries = []
    for charter_id, text, fields, *names in rows:
        details = written_words(" ".join([*names, *map(str, json.loads(fields).values())]))
        wording = written_words(text)
        written = _spaced(details), _spaced(wording)
        entries.append(Entry(charter_id, written, (level(details), level(wording))))
    return entries


def write_entries(db: Database, entries: Sequence[Entry], notes: Iterable[int]) -> None:
    """Replace these charters' entries, and clear the notes that asked for it."""
    old = db.execute(
        """SELECT charter_id, details, wording FROM search_words
        WHERE charter_id IN (SELECT value FROM json_each(?))""",
        [json.dumps([entry.charter_id for entry in entries])],
    ).fetchall()
    db.conn.executemany(
        """INSERT INTO search_index (search_index, rowid, details, wording)
        VALUES ('delete', ?, ?, ?)""",
        [(key, level(details.split()), level(wording.split())) for key, details, wording in old],
    )
    db.conn.executemany(
        "REPLACE INTO search_words VALUES (?, ?, ?)",
        [(entry.charter_id, *entry.written) for entry in entries],
    )
    db.conn.executemany(
        "INSERT INTO search_index (rowid, details, wording) VALUES (?, ?, ?)",
        [(entry.charter_id, *entry.levelled) for entry in entries],
    )
    db.conn.executemany("DELETE FROM search_backlog WHERE id = ?", [(note,) for note in notes])


def holding(term: Term, exact: bool, details: bool = True) -> tuple[str, list[str]]:
    """A query for the ids of the charters that hold the term, and its parameters."""
    # Words are letters and digits only, so nothing in them is FTS5 syntax.
    phrase = f'"{level(term.words)}"' + "*" * term.unfinished
    phrase = phrase if details else f"wording: {phrase}"
    indexed = "SELECT rowid FROM search_index WHERE search_index MATCH ?"

    typed = _spaced(term.words).rstrip() if term.unfinished else _spaced(term.words)
    columns = ("details", "wording") if details else ("wording",)
    found = " OR ".join(f"instr({column}, ?)" for column in columns)
    written = f"SELECT charter_id FROM search_words WHERE ({found})"
    needles = [typed] * len(columns)

    if term.unfinished and _may_level_otherwise(term.words[-1]):
        return (written, needles) if exact else (f"{written} UNION {indexed}", [*needles, phrase])
    if exact:
        return f"{written} AND charter_id IN ({indexed})", [*needles, phrase]
    return indexed, [phrase]


def _may_level_otherwise(beginning: str) -> bool:
    """Whether the rest of a word can change how it begins, as gracia does to grac-."""
    alone = level([beginning])
    return not all(level([beginning + rest]).startswith(alone) for rest in ("e", "h", "a", "ia"))


def use_by_year(
    db: Database, term: Term, exact: bool, leave_out: int | None
) -> list[tuple[int, int, int]]:
    """For each year: its dated originals that have a text, and how many of them use the term."""
    query, parameters = holding(term, exact, details=False)
    return db.execute(
        f"""SELECT (year_min + year_max) / 2 AS year, count(*), sum(id IN ({query}))
        FROM active_charters WHERE year IS NOT NULL AND tradition = 'original' AND text_length > 0
            AND id IS NOT ?
        GROUP BY year ORDER BY year""",
        [*parameters, leave_out],
    ).fetchall()


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "
