"""A volunteer's own work, their skill at dating, and everybody's progress."""

from dataclasses import dataclass
from enum import Enum

from chartadate.access.roles import Actor
from chartadate.crowd.reliability import Skill, Trial, learn_skill
from chartadate.crowd.versions import APPROVALS, SUBMISSIONS, Version, VersionKind, origins
from chartadate.store.charters import Page, list_charters, pages_of
from chartadate.store.collection import Collection
from chartadate.store.desk import guesses, tasks, transcriptions
from chartadate.store.desk.guesses import Shown
from chartadate.store.desk.tasks import Draft, Task, Work
from chartadate.store.desk.transcriptions import ProgressCounts
from chartadate.workflows.desk.checks import account_for
from chartadate.workflows.desk.guesses import RECENT_TRIALS

LEADERS = 20


class PieceStatus(Enum):
    RETURNED = "Returned to you"
    DRAFT = "Draft"
    CHANGED = "Changes not submitted"
    SUBMITTED = "Submitted"
    APPROVED = "Approved"


@dataclass(frozen=True)
class Piece:
    """One charter that a volunteer has typed something for."""

    token: str
    reference: str  # empty until they have been shown the answer
    page: Page
    status: PieceStatus
    changed_at: float
    text: str
    verdict: Version | None  # on their last submission


@dataclass(frozen=True)
class SkillRecord:
    """How well a volunteer dates, from blind guesses whose answers they have been shown."""

    guesses: int
    trials: list[Trial]  # oldest first
    skill: Skill


def my_transcriptions(collection: Collection, actor: Actor) -> list[Piece]:
    """Returned work first, then the latest."""
    with collection.reading() as db:
        account = account_for(db, actor)
        drafts = [pair for pair in tasks.drafts_of(db, account) if pair[0].work is Work.TRANSCRIBE]
        ids = [task.charter_id for task, _ in drafts]
        shown = guesses.charters_seen(db, account, Shown.ANSWER)
        names = {c.id: c.reference if c.id in shown else "" for c in list_charters(db, ids)}
        pages, versions = pages_of(db, names), transcriptions.versions_by_charter(db, names)
    pieces = [
        _piece(task, draft, names[key], pages[key][0], versions.get(key, []))
        for task, draft in drafts
        if (key := task.charter_id) in pages and (draft.text or key in versions)
    ]
    return sorted(pieces, key=lambda p: (p.status is not PieceStatus.RETURNED, -p.changed_at))


def _piece(task: Task, draft: Draft, reference: str, page: Page, versions: list[Version]) -> Piece:
    own = [v for v in versions if v.account_id == task.account_id and v.kind in SUBMISSIONS]
    verdict = _verdict(own[-1], versions) if own else None
    if not own:
        status = PieceStatus.DRAFT
    elif verdict and verdict.kind is VersionKind.RETURNED:
        status = PieceStatus.RETURNED
    elif draft.text != own[-1].text:
        status = PieceStatus.CHANGED
    else:
        status = PieceStatus.APPROVED if verdict else PieceStatus.SUBMITTED
    return Piece(task.token, reference, page, status, draft.saved_at, draft.text, verdict)


def _verdict(submission: Version, versions: list[Version]) -> Version | None:
    usable = origins(versions)
    for version in versions:
        if version.id > submission.id and not version.blocked:
            returned = version.kind is VersionKind.RETURNED and version.subject_id == submission.id
            if returned or (version.kind in APPROVALS and version.text and version.id in usable):
                return version
    return None


def my_record(collection: Collection, actor: Actor) -> SkillRecord:
    with collection.reading() as db:
        account = account_for(db, actor)
        own = guesses.guesses_by(db, [account])
        shown = guesses.charters_seen(db, account, Shown.ANSWER)
    trials = [
        Trial(g.years, g.truth) for g in own if g.scored and g.truth and g.charter_id in shown
    ]
    return SkillRecord(
        len({g.charter_id for g in own}), trials, learn_skill(trials[-RECENT_TRIALS:])
    )


def everyones_progress(
    collection: Collection, actor: Actor
) -> tuple[ProgressCounts, list[tuple[str, int, int, int]]]:
    """The collection's counts, and the leaderboard of those who asked to be on it."""
    with collection.reading() as db:
        account_for(db, actor)
        return transcriptions.progress_counts(db), transcriptions.leaderboard(db, LEADERS)
