"""Saving drafts. A stale save is refused and set aside, never merged and never dropped."""

import time
from dataclasses import dataclass
from sqlite3 import Connection

from rapidfuzz.distance import Postfix, Prefix

from chartadate.access.roles import Actor
from chartadate.crowd.versions import SUBMISSIONS
from chartadate.store.collection import Collection
from chartadate.store.desk import tasks
from chartadate.store.desk.guesses import Shown, note_seen
from chartadate.store.desk.tasks import Draft, Task, Work
from chartadate.store.desk.transcriptions import versions_of
from chartadate.workflows.desk.checks import checked_text, own_task

# A draft is set aside before a save that cuts this many characters, and every so often.
LARGE_CUT = 40
CHECKPOINT_SECONDS = 600


@dataclass(frozen=True)
class Edit:
    """A tab's whole text, and the revision of the draft that the tab last knew."""

    text: str
    revision: int
    writer: str
    sequence: int
    basis: str = ""  # of a review: what the tab was shown


@dataclass(frozen=True)
class Saved:
    revision: int
    # Where the edit was refused: the text that another tab saved first.
    conflict: str | None = None


def save_draft(collection: Collection, actor: Actor, token: str, edit: Edit) -> Saved:
    with collection.writing() as db:
        return apply_edit(db, own_task(db, actor, token, Work.TRANSCRIBE, Work.REVIEW), edit)


def apply_edit(db: Connection, task: Task, edit: Edit) -> Saved:
    text = checked_text(edit.text)
    old = tasks.draft_of(db, task)
    tasks.renew_lease(db, task)
    # A tab whose last answer was lost on the way is behind only its own save.
    same_tab = edit.writer == old.writer
    unchanged = (text, edit.basis) == (old.text, old.basis)
    if (same_tab and edit.sequence < old.sequence) or (unchanged and not same_tab):
        return Saved(old.revision)
    if edit.revision != old.revision and not same_tab and old.text:
        tasks.set_aside(db, task, text, edit.writer)
        return Saved(old.revision, old.text)
    now = time.time()
    due = now // CHECKPOINT_SECONDS != old.saved_at // CHECKPOINT_SECONDS
    if old.text not in ("", text) and (due or not same_tab or _cut(old.text, text) >= LARGE_CUT):
        tasks.set_aside(db, task, old.text)
    if not old.revision:
        note_seen(db, task.account_id, [task.charter_id], Shown.OWN_TEXT)
    revision = old.revision + (not unchanged)
    tasks.write_draft(db, task, Draft(revision, edit.writer, edit.sequence, now, text, edit.basis))
    return Saved(revision)


def _cut(old: str, new: str) -> int:
    """How many characters were deleted or typed over."""
    return len(old) - min(Prefix.similarity(old, new) + Postfix.similarity(old, new), len(new))


def renew_lease(collection: Collection, actor: Actor, token: str) -> Draft:
    """Returns the stored draft, from which an idle tab learns that another has saved."""
    with collection.writing() as db:
        task = own_task(db, actor, token)
        tasks.renew_lease(db, task)
        return tasks.draft_of(db, task)


def earlier_texts(collection: Collection, actor: Actor, token: str) -> list[tuple[float, str, str]]:
    """When, what and the text of this person's earlier drafts and submissions, the latest first."""
    with collection.reading() as db:
        task = own_task(db, actor, token)
        found = [(at, "Draft", text) for at, text in tasks.earlier_drafts(db, task)]
        found += [
            (version.created_at, "Submitted", version.text)
            for version in versions_of(db, task.charter_id)
            if version.account_id == task.account_id and version.kind in SUBMISSIONS
        ]
    return sorted({entry[2]: entry for entry in found}.values(), reverse=True)
