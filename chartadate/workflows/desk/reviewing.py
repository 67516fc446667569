"""Reviewing transcriptions, and going back to an earlier version."""

from dataclasses import dataclass, replace
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.crowd.consensus import Consensus, consensus
from chartadate.crowd.versions import SUBMISSIONS, Version, VersionKind, origins
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.cache import key_of
from chartadate.store.charters import Charter, Page, find_charter, pages_of, texts_of
from chartadate.store.collection import Collection
from chartadate.store.desk import tasks, transcriptions
from chartadate.store.desk.guesses import Shown, note_seen
from chartadate.store.desk.tasks import Draft, Task, Work
from chartadate.workflows.dating.estimates import refresh_estimates
from chartadate.workflows.desk.checks import checked_note, may_review, own_task
from chartadate.workflows.desk.drafts import Edit, Saved, apply_edit
from chartadate.workflows.desk.settings import TRANSCRIPTIONS_NEEDED
from chartadate.workflows.desk.texts import add_version, current_round, undo_version
from chartadate.workflows.desk.transcribing import charter_of
from chartadate.workflows.permissions import reading_as, writing_as


@dataclass(frozen=True)
class Review:
    task: Task
    language: str
    pages: list[Page]
    submissions: list[Version]  # those that wait for a verdict
    standing_text: str  # the approved or catalogue text that they would replace, if any
    proposal: Consensus  # its witnesses are the submissions, then the standing text
    missing: int  # transcriptions still to come
    draft: Draft  # of an earlier state of things, if its basis is another
    basis: str


@dataclass(frozen=True)
class History:
    charter: Charter
    catalogue_text: str
    text: str
    versions: list[Version]
    usable: set[int]  # the ids of those that can be gone back to


def lay_out_review(collection: Collection, actor: Actor, token: str) -> Review:
    with collection.writing() as db:
        review = _review(db, actor, token)
        note_seen(db, review.task.account_id, [review.task.charter_id], Shown.TEXT)
        return review


def _review(db: Connection, actor: Actor, token: str, seen: str | None = None) -> Review:
    """The review as it stands, unless that is no longer the basis that the reviewer has `seen`."""
    task = own_task(db, actor, token, Work.REVIEW)
    current = current_round(db, task.charter_id)
    standing = "" if current.collecting else texts_of(db, [task.charter_id])[task.charter_id]
    basis = key_of([version.id for version in current.unreviewed], standing)
    if seen not in (None, basis):
        raise ChartadateError(
            "Somebody has worked on this charter since you opened it. "
            "Your text is kept; please reload the page to see what has changed."
        )
    if not may_review(db, actor, task.charter_id):
        raise NotAllowedError("There is nothing here for you to review. Nobody reviews their own.")
    missing = TRANSCRIPTIONS_NEEDED.read(db) - len(current.submissions)
    return Review(
        task=task,
        language=charter_of(db, task).language,
        pages=pages_of(db, [task.charter_id]).get(task.charter_id, []),
        submissions=current.unreviewed,
        standing_text=standing,
        proposal=consensus([*(version.text for version in current.unreviewed), standing]),
        missing=max(missing, 0) if current.collecting else 0,
        draft=tasks.draft_of(db, task),
        basis=basis,
    )


def approve(collection: Collection, actor: Actor, token: str, edit: Edit, note: str = "") -> Saved:
    """Make the reviewer's text the charter's. Those who transcribed it can read the note."""
    with collection.writing() as db:
        review = _review(db, actor, token, edit.basis)
        task = review.task
        if not edit.text.strip():
            raise ChartadateError("An empty text cannot be approved. Return it instead.")
        saved = apply_edit(db, task, edit)
        if saved.conflict is not None:
            return saved
        text = tasks.draft_of(db, task).text
        kind = VersionKind.APPROVED if text == review.proposal.text else VersionKind.CORRECTED
        add_version(db, task.charter_id, task.account_id, kind, text, checked_note(note))
        _finish(db, task)
    return saved


def undo_approval(collection: Collection, actor: Actor, token: str) -> None:
    """Take back one's own approval while it is the last word, and go on with that review."""
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.REVIEW)
        last = transcriptions.versions_of(db, task.charter_id)[-1]
        reviewed = last.kind in (VersionKind.APPROVED, VersionKind.CORRECTED)
        if not reviewed or last.account_id != task.account_id:
            raise ChartadateError(
                "Somebody has worked on that charter since, so the approval cannot be undone. "
                "An archivist can go back to an earlier text."
            )
        if not last.undone:
            undo_version(db, last)
            draft = tasks.draft_of(db, task)
            tasks.write_draft(db, task, replace(draft, revision=draft.revision + 1, text=last.text))
        tasks.open_task(db, task.account_id, task.charter_id, task.work)


def return_submission(
    collection: Collection, actor: Actor, token: str, version_id: int, basis: str, note: str
) -> None:
    """Hand one transcription back to its author. It stops counting until it is submitted again."""
    with collection.writing() as db:
        review = _review(db, actor, token, basis)
        task = review.task
        returned = next((v for v in review.submissions if v.id == version_id), None)
        if returned is None:
            raise ChartadateError("That transcription is not waiting for review.")
        if not note.strip():
            raise ChartadateError("Please add a note, so that the volunteer knows what to look at.")
        add_version(
            db,
            task.charter_id,
            task.account_id,
            VersionKind.RETURNED,
            "",
            checked_note(note),
            version_id,
        )
        tasks.reopen_transcription(db, returned.account_id, task.charter_id)
        _finish(db, task)


def _finish(db: Connection, task: Task) -> None:
    """A later review of this charter starts from the later transcriptions, not from this draft."""
    draft = tasks.draft_of(db, task)
    if draft.text:
        tasks.set_aside(db, task, draft.text)
        tasks.write_draft(db, task, replace(draft, revision=draft.revision + 1, text=""))
    tasks.close_task(db, task, "done")


def history_of(collection: Collection, actor: Actor, reference: str) -> History | None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        charter = find_charter(db, reference)
        if charter is None:
            return None
        if actor.account_id:
            note_seen(db, actor.account_id, [charter.id], Shown.TEXT)
        versions = transcriptions.versions_of(db, charter.id)
        return History(
            charter,
            transcriptions.catalogue_text(db, charter.id),
            texts_of(db, [charter.id])[charter.id],
            versions,
            set(origins(versions)),
        )


def recently_changed(collection: Collection, actor: Actor, count: int = 200) -> list[str]:
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        return transcriptions.recently_changed(db, count)


def restore(collection: Collection, actor: Actor, charter_id: int, version_id: int | None) -> None:
    """Approve an earlier version again, or with None the catalogue's text."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        versions = transcriptions.versions_of(db, charter_id)
        source = next((v for v in versions if v.id == version_id and v.text), None)
        if not (source if version_id else transcriptions.catalogue_text(db, charter_id)):
            raise ChartadateError("This charter has no such text to go back to.")
        if source and source.id not in origins(versions):
            raise ChartadateError("That version was undone, or holds a blocked account's work.")
        if source and source.kind in SUBMISSIONS and source.account_id == actor.account_id:
            raise NotAllowedError("That is your own transcription, and nobody approves their own.")
        text = source.text if source else ""
        add_version(
            db, charter_id, actor.account_id, VersionKind.RESTORED, text, subject_id=version_id
        )
    refresh_estimates(collection, [charter_id])
