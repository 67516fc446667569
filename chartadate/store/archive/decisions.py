"""The archivist's decisions: the log, and its effect on a charter."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from sqlite3 import Connection
from typing import Any, NamedTuple

from chartadate.dates.ranges import YearRange
from chartadate.store.charters import among

_UNDONE = "(SELECT decision_id FROM undoings)"


class DecisionKind(StrEnum):
    CONFIRM = "confirm"
    CORRECT = "correct"
    TRADITION = "tradition"
    ACCEPT = "accept"
    SEND_BACK = "send_back"
    BOUND = "bound"


@dataclass(frozen=True)
class Decision:
    id: int
    charter_id: int
    reference: str
    kind: DecisionKind
    value: str
    previous: str
    years: YearRange | None
    note: str
    author: str
    model_id: int | None
    send_back_id: int | None
    decided_at: float
    undone_by: str
    undone_at: float | None
    lapsed: bool  # not undone, but a later decision has overtaken it

    @property
    def in_force(self) -> bool:
        return not (self.undone_at or self.lapsed)


class Choice(NamedTuple):
    """A decision that is about to be logged."""

    kind: DecisionKind
    value: str = ""
    previous: str = ""
    years: YearRange | None = None
    send_back_id: int | None = None


class PastChoice(NamedTuple):
    choice: Choice
    imported: bool
    undone: bool


def add_decision(
    db: Connection,
    charter_id: int,
    choice: Choice,
    note: str,
    account_id: int | None,
    import_id: int | None = None,
) -> int:
    kind, value, previous, years, send_back_id = choice
    given = [kind, value, previous, *((years.low, years.high) if years else (None, None))]
    [(decision_id,)] = db.execute(
        f"""INSERT INTO decisions (kind, value, previous, year_min, year_max, note, account_id,
            send_back_id, import_id, decided_at, run_id, charter_id, revision, holds_date)
        SELECT ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT id FROM current_run), id, revision,
            ?1 = 'confirm' AND (?4, ?5) IS (year_min, year_max) AND NOT EXISTS (SELECT 1
                FROM decisions WHERE charter_id = c.id AND kind = 'correct'
                AND id NOT IN {_UNDONE})
        FROM charters c WHERE id = ? RETURNING id""",
        [*given, note, account_id, send_back_id, import_id, time.time(), charter_id],
    )
    _apply(db, charter_id)
    return int(decision_id)


def add_undoing(db: Connection, decision_id: int, charter_id: int, account_id: int | None) -> None:
    db.execute("INSERT INTO undoings VALUES (?, ?, ?)", [decision_id, account_id, time.time()])
    _apply(db, charter_id)


def undo_imported(db: Connection, import_id: int, account_id: int | None) -> None:
    sql = f"SELECT id, charter_id FROM decisions WHERE import_id = ? AND id NOT IN {_UNDONE}"
    for decision_id, charter_id in db.execute(sql, [import_id]).fetchall():
        add_undoing(db, decision_id, charter_id, account_id)


def _apply(db: Connection, charter_id: int) -> None:
    """Set the charter's columns from the log, so that decisions can be undone in any order."""

    def latest(columns: str, kind: str) -> str:
        return f"""(SELECT {columns} FROM decisions
            WHERE charter_id = :id AND ({kind}) AND id NOT IN {_UNDONE} ORDER BY id DESC)"""

    db.execute(
        f"""UPDATE charters SET
            (decided_date, decided_min, decided_max)
                = {latest("value, year_min, year_max", "kind = 'correct' OR holds_date")},
            decided_tradition = {latest("value", "kind = 'tradition'")},
            (bound_min, bound_max) = {latest("year_min, year_max", "kind = 'bound'")}
        WHERE id = :id""",
        {"id": charter_id},
    )


def past_choices(db: Connection, charter_id: int | None) -> list[PastChoice]:
    """All that was ever decided about a charter, oldest first, but for undone imports' part."""
    rows = db.execute(
        f"""SELECT kind, value, year_min, year_max, import_id, d.id IN {_UNDONE}
        FROM decisions d LEFT JOIN imports ON imports.id = import_id
        WHERE charter_id = ? AND undone_at IS NULL ORDER BY d.id""",
        [charter_id],
    )
    return [
        PastChoice(Choice(DecisionKind(kind), value, "", YearRange.of(a, b)), bool(source), undone)
        for kind, value, a, b, source, undone in rows
    ]


def author_name(account: str) -> str:
    """SQL for the name of the archivist whose account is joined under this alias."""
    return f"""CASE WHEN {account}.id IS NULL THEN 'Command line'
        WHEN {account}.deleted THEN 'A former archivist' ELSE {account}.name END"""


def _select(db: Connection, source: str, condition: str, parameters: list[Any]) -> list[Decision]:
    lapsed = """u.undone_at IS NULL AND iif(d.kind IN ('confirm', 'accept'),
        d.id NOT IN (SELECT id FROM settling_decisions),
        d.id NOT IN (SELECT id FROM standing_decisions))"""
    rows = db.execute(
        f"""SELECT d.id, d.charter_id, c.reference, d.kind, d.value, d.previous, d.year_min,
            d.year_max, d.note, coalesce('Import ' || d.import_id, {author_name("a")}), d.run_id,
            d.send_back_id, d.decided_at, iif(u.undone_at IS NULL, '', {author_name("b")}),
            u.undone_at, {lapsed if source == "decisions" else "false"}
        FROM {source} d CROSS JOIN active_charters c ON c.id = d.charter_id
        LEFT JOIN undoings u ON u.decision_id = d.id
        LEFT JOIN accounts a ON a.id = d.account_id LEFT JOIN accounts b ON b.id = u.account_id
        WHERE {condition} ORDER BY d.id DESC""",
        parameters,
    )
    return [
        Decision(
            key, charter, name, DecisionKind(kind), value, previous, YearRange.of(low, high), *rest
        )
        for key, charter, name, kind, value, previous, low, high, *rest in rows
    ]


def get_decision(db: Connection, decision_id: int) -> Decision | None:
    return next(iter(_select(db, "decisions", "d.id = ?", [decision_id])), None)


def list_decisions(db: Connection, charter_id: int | None = None) -> list[Decision]:
    """The log of one charter or of all, newest first, with what was undone."""
    if charter_id is None:
        return _select(db, "decisions", "true", [])
    return _select(db, "decisions", "d.charter_id = ?", [charter_id])


def settling_decisions(
    db: Connection, ids: Iterable[int] | None = None
) -> dict[int, list[Decision]]:
    """For each charter that has any, the decisions that answer a doubt about it, newest first.

    The public may see these, so they come without their notes and authors.
    """
    condition, parameters = ("true", []) if ids is None else among("d.charter_id", ids)
    found = defaultdict(list)
    for decision in _select(db, "settling_decisions", condition, parameters):
        found[decision.charter_id].append(replace(decision, note="", author=""))
    return dict(found)


def catalogue_date(db: Connection, charter_id: int) -> tuple[str, YearRange | None]:
    """What the imported catalogue says, whatever has been decided since."""
    sql = "SELECT catalogue_date, catalogue_min, catalogue_max FROM charters WHERE id = ?"
    date, low, high = db.execute(sql, [charter_id]).fetchone()
    return date, YearRange.of(low, high)
