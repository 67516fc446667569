"""What an archivist decides about a charter. Every decision is logged and can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from sqlite_utils import Database

from chartadate.crowd.roles import Actor, Role
from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import parse_date
from chartadate.errors import ChartadateError
from chartadate.formats.tables import Table
from chartadate.store import decisions
from chartadate.store.charters import Charter, get_charter
from chartadate.store.collection import Collection
from chartadate.store.decisions import Decision, Kind
from chartadate.workflows import desk
from chartadate.workflows.estimates import refresh_estimates
from chartadate.workflows.permissions import require

LONGEST_NOTE = 2000
LONGEST_DATE = 100
TRADITIONS = ("original", "copy", "forgery")


def confirm_date(collection: Collection, actor: Actor, seen: Charter, note: str = "") -> int:
    """Each of these takes the charter as the archivist saw it, and returns the decision's id."""
    with _deciding(collection, actor, seen, note) as db:
        if seen.years is None:
            raise ChartadateError(f"{seen.reference} has no date to confirm.")
        return _log(db, actor, seen, Kind.CONFIRM, seen.date, "", seen.years, note)


def correct_date(
    collection: Collection, actor: Actor, seen: Charter, date: str, note: str = ""
) -> int:
    """Give the charter another date, which trains from now on. "undated" withdraws its date."""
    with _deciding(collection, actor, seen, note) as db:
        if not date.strip():
            raise ChartadateError("Please type the right date, or 'undated' to withdraw the date.")
        years = _read_years(date)
        value = date.strip() if years else ""
        if years == seen.years and (not years or value == seen.date):
            raise ChartadateError(f"{seen.reference} is already {value or 'undated'}.")
        return _log(db, actor, seen, Kind.CORRECT, value, seen.date, years, note)


def mark_tradition(
    collection: Collection, actor: Actor, seen: Charter, tradition: str, note: str = ""
) -> int:
    """Mark an original, a copy or a forgery. Only originals train."""
    with _deciding(collection, actor, seen, note) as db:
        if tradition not in TRADITIONS:
            raise ChartadateError("Please choose original, copy or forgery.")
        if tradition == seen.tradition:
            raise ChartadateError(f"{seen.reference} is already marked as {_a(tradition)}.")
        return _log(db, actor, seen, Kind.TRADITION, tradition, seen.tradition, None, note)


def accept_estimate(
    collection: Collection, actor: Actor, seen: Charter, years: YearRange, note: str = ""
) -> int:
    """Record the estimated years of an undated charter. It stays undated for training."""
    with _deciding(collection, actor, seen, note) as db:
        if seen.years is not None:
            raise ChartadateError(f"{seen.reference} has a date: confirm or correct it instead.")
        return _log(db, actor, seen, Kind.ACCEPT, str(years), "", years, note)


def set_bound(
    collection: Collection, actor: Actor, seen: Charter, bound: str, note: str = ""
) -> int:
    """Confine the estimate to years known on other grounds. An empty bound lifts the last one."""
    with _deciding(collection, actor, seen, note) as db:
        years = _read_years(bound)
        if years is None and seen.bound is None:
            raise ChartadateError("Please type a bound, such as 'after 1319' or '1319-1343'.")
        value, previous = str(years or ""), str(seen.bound or "")
        return _log(db, actor, seen, Kind.BOUND, value, previous, years, note)


def send_back(collection: Collection, actor: Actor, seen: Charter, note: str = "") -> int:
    """Put the charter in the volunteers' queue again. They read the note."""
    with _deciding(collection, actor, seen, note) as db:
        if not seen.page_count:
            raise ChartadateError(f"{seen.reference} has no image for a volunteer to transcribe.")
        request = desk.send_back(db, seen.id, note.strip())
        return _log(db, actor, seen, Kind.SEND_BACK, "", "", None, note, request)


def undo(collection: Collection, actor: Actor, decision_id: int) -> None:
    """Take a decision back. It stays in the log, and the charter's other decisions stand."""
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        decision = decisions.get_decision(db, decision_id)
        if decision is None or decision.undone_at is not None:
            raise ChartadateError("That decision has already been undone.")
        decisions.add_undoing(db, decision, actor.account_id)
        if decision.send_back_id is not None:
            desk.cancel_send_back(db, decision.send_back_id)
    refresh_estimates(collection, [decision.charter_id])


def decision_log(
    collection: Collection, actor: Actor, charter_id: int | None = None
) -> list[Decision]:
    with collection.reading() as db:
        require(db, actor, Role.ARCHIVIST)
        return decisions.list_decisions(db, charter_id)


def decision_table(collection: Collection, actor: Actor) -> Table:
    columns = ["id", "decision", "kind", "value", "previous", "note", "archivist", "decided"]
    rows = [
        [
            *(each.reference, summary(each), each.kind.value, each.value, each.previous),
            *(each.note, each.author, moment(each.decided_at), each.run_id, each.undone_by),
            moment(each.undone_at) if each.undone_at else "",
        ]
        for each in decision_log(collection, actor)
    ]
    return Table([*columns, "model", "undone_by", "undone"], rows)


def summary(decision: Decision) -> str:
    """What was decided, in a few words."""
    value, previous = decision.value, decision.previous
    match decision.kind:
        case Kind.CONFIRM:
            return f"Date confirmed as {value}"
        case Kind.CORRECT if not value:
            return f"Date {previous} withdrawn"
        case Kind.CORRECT:
            return f"Date corrected from {previous} to {value}" if previous else f"Dated {value}"
        case Kind.TRADITION:
            return f"Marked as {_a(value)}"
        case Kind.ACCEPT:
            return f"Estimate accepted: {value}"
        case Kind.BOUND:
            return f"Known bound: {value}" if value else "Bound lifted"
        case Kind.SEND_BACK:
            return "Sent back for transcription"


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def _a(tradition: str) -> str:
    return "an original" if tradition == "original" else f"a {tradition}"


def _read_years(typed: str) -> YearRange | None:
    if len(typed) > LONGEST_DATE:
        raise ChartadateError("Please type only the date here, and the reasons in the note.")
    return parse_date(typed)


@contextmanager
def _deciding(collection: Collection, actor: Actor, seen: Charter, note: str) -> Iterator[Database]:
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        if len(note) > LONGEST_NOTE:
            raise ChartadateError(f"Please shorten the note to {LONGEST_NOTE:,} characters.")
        now = get_charter(db, seen.id)
        if now is None or _standing(now) != _standing(seen):
            raise ChartadateError(
                f"Somebody changed {seen.reference} while you were looking at it. Nothing was "
                "saved: please check it as it now stands and decide again."
            )
        yield db
    refresh_estimates(collection, [seen.id])


def _standing(charter: Charter) -> tuple[object, ...]:
    return charter.years, charter.tradition, charter.bound


def _log(
    db: Database,
    actor: Actor,
    charter: Charter,
    kind: Kind,
    value: str,
    previous: str,
    years: YearRange | None,
    note: str,
    send_back_id: int | None = None,
) -> int:
    for earlier in decisions.settling_decisions(db, [charter.id]).get(charter.id, []):
        if (earlier.kind, earlier.value) == (kind, value) and value and not note.strip():
            raise ChartadateError(f"That is already recorded. {summary(earlier)}.")
    return decisions.add_decision(
        db,
        charter.id,
        kind,
        value=value,
        previous=previous,
        years=years,
        note=note.strip(),
        account_id=actor.account_id,
        send_back_id=send_back_id,
    )
