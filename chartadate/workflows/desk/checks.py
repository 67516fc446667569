"""Who may do what at the desk, and what they may send."""

from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.crowd.versions import SUBMISSIONS, rounds
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.desk import tasks
from chartadate.store.desk.tasks import Task, Work
from chartadate.store.desk.transcriptions import versions_of
from chartadate.workflows.desk.settings import VOLUNTEERS_REVIEW
from chartadate.workflows.permissions import require

LONGEST_TEXT = 50_000
LONGEST_NOTE = 1000


def account_for(db: Connection, actor: Actor, work: Work = Work.TRANSCRIBE) -> int:
    """The account of a person who may do this kind of work."""
    require(db, actor, Role.VOLUNTEER)
    if actor.account_id is None:
        raise NotAllowedError("Please sign in to work at the desk.")
    if work is Work.REVIEW and actor.role < Role.ARCHIVIST and not VOLUNTEERS_REVIEW.read(db):
        raise NotAllowedError("In this collection the archivist reviews the transcriptions.")
    return actor.account_id


def own_task(db: Connection, actor: Actor, token: str, *kinds: Work) -> Task:
    """The person's task of this token, which must be of one of `kinds` if any are given."""
    task = tasks.find_task(db, account_for(db, actor), token)
    if task is None or (kinds and task.work not in kinds):
        raise NotAllowedError("This charter is not on your desk.")
    account_for(db, actor, task.work)
    return task


def may_review(db: Connection, actor: Actor, charter_id: int) -> bool:
    """Whether the charter has unreviewed work, and none by this person."""
    versions = versions_of(db, charter_id)
    if any(v.account_id == actor.account_id and v.kind in SUBMISSIONS for v in versions):
        return False
    current = rounds(versions)[-1]
    # Only the archivist replaces a text that is approved or came with the catalogue.
    return bool(current.unreviewed) and (current.collecting or actor.role is Role.ARCHIVIST)


def checked_text(text: str, longest: int = LONGEST_TEXT, what: str = "text") -> str:
    """The text as typed, but for the null character, at which SQLite would cut it short."""
    if len(text) > longest:
        raise ChartadateError(
            f"This {what} has {len(text):,} characters, and the limit is {longest:,}."
        )
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


def checked_note(note: str) -> str:
    return checked_text(note.strip(), LONGEST_NOTE, "note")
