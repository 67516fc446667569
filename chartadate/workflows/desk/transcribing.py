"""A volunteer's way through one charter: look, guess, transcribe, submit, see the answer."""

from dataclasses import dataclass, replace
from sqlite3 import Connection

from chartadate.access.roles import Actor
from chartadate.crowd.versions import SUBMISSIONS, Version, VersionKind, rounds
from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.charters import Charter, Page, get_charter, pages_of
from chartadate.store.collection import Collection
from chartadate.store.dating.models import current_model
from chartadate.store.desk import flags, guesses, tasks, transcriptions
from chartadate.store.desk.guesses import Made, Shown, StoredGuess, note_seen
from chartadate.store.desk.tasks import Draft, Task, Work
from chartadate.text.plain import plain_text
from chartadate.workflows.dating.estimate_rows import Estimate
from chartadate.workflows.dating.estimates import UNAVAILABLE, estimate_of, refresh_estimates
from chartadate.workflows.dating.evidence import evidence_of
from chartadate.workflows.dating.models import predict
from chartadate.workflows.desk.checks import checked_note, own_task
from chartadate.workflows.desk.drafts import Edit, Saved, apply_edit
from chartadate.workflows.desk.queue import reopen
from chartadate.workflows.desk.rankings import rankings_of
from chartadate.workflows.desk.specimens import DatedSpecimen, show_specimens
from chartadate.workflows.desk.texts import add_version
from chartadate.workflows.permissions import RESULTS, allows

GUESSABLE_YEARS = YearRange(1, 2100)
# By one person at one charter.
MOST_GUESSES = 20
MOST_SUBMISSIONS = 50


@dataclass(frozen=True)
class Desk:
    """All that a volunteer may know of a charter. Nothing here tells whether it is dated."""

    task: Task
    language: str
    pages: list[Page]
    guess_first: bool
    guess: StoredGuess | None
    specimens: list[DatedSpecimen]
    years: tuple[int, int]
    draft: Draft
    notes: list[Version]  # withheld until the guess is made, since they may speak of the date
    second_reading: bool


@dataclass(frozen=True)
class Answer:
    charter: Charter
    guess: StoredGuess | None
    estimate: Estimate | None  # held out, and without anybody's guesses
    no_basis: str
    may_open_charter: bool


def take_up(collection: Collection, actor: Actor, token: str) -> Task:
    """Open a task that was skipped or finished."""
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE)
        charter_of(db, task)
        return reopen(db, task)


def charter_of(db: Connection, task: Task) -> Charter:
    charter = get_charter(db, task.charter_id)
    if charter is None:
        raise ChartadateError("This charter is no longer in the collection.")
    return charter


def lay_out(collection: Collection, actor: Actor, token: str) -> Desk:
    rankings = rankings_of(collection)
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE, Work.GUESS)
        charter = charter_of(db, task)
        guess = _last_guess(db, task)
        guess_first = not guess and not guesses.seen_of(db, task.account_id, charter.id)
        versions = transcriptions.versions_of(db, charter.id)
        return Desk(
            task=task,
            language=charter.language,
            pages=pages_of(db, [charter.id]).get(charter.id, []),
            guess_first=guess_first,
            guess=guess,
            specimens=show_specimens(db, task, charter, rankings.specimens),
            years=rankings.years,
            draft=tasks.draft_of(db, task),
            notes=[] if guess_first else _show_notes(db, task, versions),
            second_reading=task.work is Work.TRANSCRIBE and _is_second_reading(db, task, versions),
        )


def _own_guesses(db: Connection, task: Task) -> list[StoredGuess]:
    return [g for g in guesses.guesses_at(db, [task.charter_id]) if g.account_id == task.account_id]


def _last_guess(db: Connection, task: Task) -> StoredGuess | None:
    return next(reversed(_own_guesses(db, task)), None)


def _show_notes(db: Connection, task: Task, versions: list[Version]) -> list[Version]:
    """Why the charter was sent back, and why this person's last submission was returned."""
    if task.work is not Work.TRANSCRIBE:
        return []
    guesses.note_seen(db, task.account_id, [task.charter_id], Shown.OWN_TEXT)
    own = _own_submission(db, task)
    sent_back = rounds(versions)[-1].sent_back
    return [
        version
        for version in versions
        if version is sent_back
        or (own and version.kind is VersionKind.RETURNED and version.subject_id == own.id)
        if version.note and not version.blocked
    ]


def _own_submission(db: Connection, task: Task) -> Version | None:
    versions = transcriptions.versions_of(db, task.charter_id)
    own = (v for v in reversed(versions) if v.account_id == task.account_id)
    return next((version for version in own if version.kind in SUBMISSIONS), None)


def _is_second_reading(db: Connection, task: Task, versions: list[Version]) -> bool:
    current = rounds(versions)[-1]
    asked_for = current.sent_back or current.counted
    return not asked_for and bool(transcriptions.catalogue_text(db, task.charter_id))


def make_guess(
    collection: Collection, actor: Actor, token: str, years: YearRange, read_a_date: bool = False
) -> None:
    """Only a person's first guess, made before they saw any text or answer, is blind."""
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE, Work.GUESS)
        if not all(end in GUESSABLE_YEARS for end in years.ends):
            raise ChartadateError(f"A guess must lie within the years {GUESSABLE_YEARS}.")
        earlier = _last_guess(db, task)
        seen = guesses.seen_of(db, task.account_id, task.charter_id)
        made = Made.AFTER_READING if seen or earlier or read_a_date else Made.BLIND
        made = Made.AFTER_ANSWER if Shown.ANSWER in seen else made
        if task.work is Work.GUESS:
            tasks.close_task(db, task, "done")
        if earlier and earlier.years == years:
            return  # sent again because the answer was lost
        if len(_own_guesses(db, task)) >= MOST_GUESSES:
            raise ChartadateError(
                f"You have made {MOST_GUESSES} guesses here; the last one stands."
            )
        guesses.add_guess(db, task.charter_id, task.account_id, years, made)


def leave_out_guess(collection: Collection, actor: Actor, token: str) -> None:
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE)
        guesses.note_seen(db, task.account_id, [task.charter_id], Shown.OWN_TEXT)


def submit(collection: Collection, actor: Actor, token: str, edit: Edit) -> Saved:
    """Save and hand in the text. It is accepted whatever has become of the lease."""
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE)
        if not edit.text.strip():
            raise ChartadateError("There is no text to submit yet.")
        saved = apply_edit(db, task, edit)
        if saved.conflict is not None:
            return saved
        text = tasks.draft_of(db, task).text
        versions = transcriptions.versions_of(db, task.charter_id)
        if not rounds(versions)[-1].holds(task.account_id, text):
            if sum(v.account_id == task.account_id for v in versions) >= MOST_SUBMISSIONS:
                raise ChartadateError(
                    f"You have submitted this charter {MOST_SUBMISSIONS} times, which is the limit."
                )
            second = _is_second_reading(db, task, versions)
            kind = VersionKind.SECOND_READING if second else VersionKind.SUBMITTED
            add_version(db, task.charter_id, task.account_id, kind, text)
        tasks.close_task(db, task, "done")
    return saved


def update_estimate(collection: Collection, actor: Actor, token: str) -> None:
    """Date the charter again after a guess, a submission or a review."""
    task = collection.read(own_task, actor, token)
    refresh_estimates(collection, [task.charter_id])


def skip(collection: Collection, actor: Actor, token: str) -> None:
    """Give the charter up. Its draft stays."""
    with collection.writing() as db:
        task = own_task(db, actor, token)
        finished = task.state == "done" or _own_submission(db, task)
        tasks.close_task(db, task, "done" if finished else "skipped")


def flag_unreadable(collection: Collection, actor: Actor, token: str, note: str) -> None:
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE, Work.GUESS)
        if task.state != "done":
            flags.add_flag(db, task.charter_id, task.account_id, checked_note(note))
        tasks.close_task(db, task, "done")


def show_answer(collection: Collection, actor: Actor, token: str) -> Answer:
    """The charter's date, and the estimate from this person's own text if they typed one."""
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE, Work.GUESS)
        charter, guess = charter_of(db, task), _last_guess(db, task)
        submission = _own_submission(db, task) if task.work is Work.TRANSCRIBE else None
        if not (submission if task.work is Work.TRANSCRIBE else guess):
            raise NotAllowedError("The answer is shown once your own work is in.")
        note_seen(db, task.account_id, [charter.id], Shown.ANSWER)
        may_open = allows(db, actor, RESULTS)
    try:
        estimate = _estimate(collection, charter, submission.text if submission else None)
    except ChartadateError:
        # The cause is the archivist's to mend, and may name the server's files.
        return Answer(charter, guess, None, UNAVAILABLE, may_open)
    no_basis = estimate.prediction.no_basis if estimate else "no model has been trained yet"
    return Answer(charter, guess, estimate, no_basis, may_open)


def _estimate(collection: Collection, charter: Charter, text: str | None) -> Estimate | None:
    if text is not None and (model := collection.read(current_model)):
        evidence = evidence_of(collection, [charter.id], model.recipe)[charter.id]
        typed = replace(evidence, text=plain_text(text))
        return Estimate(model, predict(collection, model, [typed], [charter])[0])
    estimate = estimate_of(collection, charter.id)
    return estimate and Estimate(estimate.model, estimate.prediction)
