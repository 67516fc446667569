"""What an archivist decides about a charter. Every decision is logged and can be undone."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.crowd.versions import VersionKind
from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import parse_date
from chartadate.errors import ChartadateError
from chartadate.formats.tables.table import Table
from chartadate.formats.traditions import Tradition
from chartadate.store.archive import decisions
from chartadate.store.archive.decisions import Choice, Decision, DecisionKind
from chartadate.store.charters import Charter, get_charter
from chartadate.store.collection import Collection
from chartadate.workflows.dating.estimates import refresh_estimates
from chartadate.workflows.desk.texts import add_version
from chartadate.workflows.permissions import reading_as, writing_as

LONGEST_NOTE = 2000
LONGEST_DATE = 100


def confirm_date(collection: Collection, actor: Actor, seen: Charter, note: str = "") -> int:
    """Each of these takes the charter as the archivist saw it, and returns the decision's id."""
    with _deciding(collection, actor, seen, note) as db:
        if seen.years is None:
            raise ChartadateError(f"{seen.reference} has no date to confirm.")
        return _log(db, actor, seen, note, Choice(DecisionKind.CONFIRM, seen.date, "", seen.years))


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
        return _log(db, actor, seen, note, Choice(DecisionKind.CORRECT, value, seen.date, years))


def mark_tradition(
    collection: Collection, actor: Actor, seen: Charter, tradition: Tradition, note: str = ""
) -> int:
    """Mark an original, a copy or a forgery. Only originals train."""
    with _deciding(collection, actor, seen, note) as db:
        if tradition == seen.tradition:
            raise ChartadateError(f"{seen.reference} is already marked as {_a(tradition)}.")
        return _log(
            db, actor, seen, note, Choice(DecisionKind.TRADITION, tradition, seen.tradition)
        )


def accept_estimate(
    collection: Collection, actor: Actor, seen: Charter, years: YearRange, note: str = ""
) -> int:
    """Record the estimated years of an undated charter. It stays undated for training."""
    with _deciding(collection, actor, seen, note) as db:
        if seen.years is not None:
            raise ChartadateError(f"{seen.reference} has a date: confirm or correct it instead.")
        return _log(db, actor, seen, note, Choice(DecisionKind.ACCEPT, str(years), "", years))


def set_bound(
    collection: Collection, actor: Actor, seen: Charter, bound: str, note: str = ""
) -> int:
    """Confine the estimate to years known on other grounds. An empty bound lifts the last one."""
    with _deciding(collection, actor, seen, note) as db:
        years = _read_years(bound)
        if years is None and seen.bound is None:
            raise ChartadateError("Please type a bound, such as 'after 1319' or '1319-1343'.")
        value, previous = str(years or ""), str(seen.bound or "")
        return _log(db, actor, seen, note, Choice(DecisionKind.BOUND, value, previous, years))


def send_back(collection: Collection, actor: Actor, seen: Charter, note: str = "") -> int:
    """Put the charter in the volunteers' queue again. They read the note."""
    with _deciding(collection, actor, seen, note) as db:
        if not seen.page_count:
            raise ChartadateError(f"{seen.reference} has no image for a volunteer to transcribe.")
        request = add_version(db, seen.id, None, VersionKind.SENT_BACK, note=note.strip())
        return _log(db, actor, seen, note, Choice(DecisionKind.SEND_BACK, "", "", None, request))


def undo(collection: Collection, actor: Actor, decision_id: int) -> None:
    """Take a decision back. It stays in the log, and the charter's other decisions stand."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        decision = decisions.get_decision(db, decision_id)
        if decision is None or decision.undone_at is not None:
            raise ChartadateError("That decision has already been undone.")
        decisions.add_undoing(db, decision.id, decision.charter_id, actor.account_id)
        if decision.send_back_id is not None:
            kind = VersionKind.SEND_BACK_CANCELLED
            add_version(db, decision.charter_id, None, kind, subject_id=decision.send_back_id)
    refresh_estimates(collection, [decision.charter_id])


def decision_log(
    collection: Collection, actor: Actor, charter_id: int | None = None
) -> list[Decision]:
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        return decisions.list_decisions(db, charter_id)


def decision_table(collection: Collection, actor: Actor) -> Table:
    columns = ["id", "decision", "kind", "value", "previous", "note", "archivist", "decided"]
    rows = [
        [
            *(each.reference, summary(each), each.kind.value, each.value, each.previous),
            *(each.note, each.author, moment(each.decided_at), each.model_id, each.undone_by),
            moment(each.undone_at) if each.undone_at else "",
        ]
        for each in decision_log(collection, actor)
    ]
    return Table([*columns, "model", "undone_by", "undone"], rows)


def summary(decision: Decision) -> str:
    """What was decided, in a few words."""
    value, previous = decision.value, decision.previous
    match decision.kind:
        case DecisionKind.CONFIRM:
            return f"Date confirmed as {value}"
        case DecisionKind.CORRECT if not value:
            return f"Date {previous} withdrawn"
        case DecisionKind.CORRECT:
            return f"Date corrected from {previous} to {value}" if previous else f"Dated {value}"
        case DecisionKind.TRADITION:
            return f"Marked as {_a(value)}"
        case DecisionKind.ACCEPT:
            return f"Estimate accepted: {value}"
        case DecisionKind.BOUND:
            return f"Known bound: {value}" if value else "Bound lifted"
        case DecisionKind.SEND_BACK:
            return "Sent back for transcription"


def summaries(charter: Charter, settling: Iterable[Decision]) -> list[str]:
    """What a list says of a charter's decisions. A bound settles nothing, but is one of them."""
    return [*map(summary, settling), *([f"Known bound: {charter.bound}"] if charter.bound else [])]


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def check_note(note: str) -> None:
    if len(note) > LONGEST_NOTE:
        raise ChartadateError(f"Please shorten the note to {LONGEST_NOTE:,} characters.")


def _a(tradition: str) -> str:
    return "an original" if tradition == Tradition.ORIGINAL else f"a {tradition}"


def _read_years(typed: str) -> YearRange | None:
    if len(typed) > LONGEST_DATE:
        raise ChartadateError("Please type only the date here, and the reasons in the note.")
    return parse_date(typed)


@contextmanager
def _deciding(
    collection: Collection, actor: Actor, seen: Charter, note: str
) -> Iterator[Connection]:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        check_note(note)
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


def _log(db: Connection, actor: Actor, charter: Charter, note: str, choice: Choice) -> int:
    for earlier in decisions.settling_decisions(db, [charter.id]).get(charter.id, []):
        if (earlier.kind, earlier.value) == choice[:2] and choice.value and not note.strip():
            raise ChartadateError(f"That is already recorded. {summary(earlier)}.")
    return decisions.add_decision(db, charter.id, choice, note.strip(), actor.account_id)
