"""A volunteer's way through one charter: look, guess, transcribe, submit."""

from dataclasses import dataclass

from sqlite_utils import Database

from chartadate.crowd.roles import Actor
from chartadate.crowd.versions import SUBMISSIONS, Kind, Version, rounds
from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError
from chartadate.hands.samples import Box
from chartadate.store import flags, guesses, tasks, transcriptions
from chartadate.store.charters import Charter, Page, get_charter, list_charters, pages_of
from chartadate.store.collection import Collection
from chartadate.store.guesses import Made, Seen, StoredGuess
from chartadate.store.tasks import Draft, Task, Work
from chartadate.workflows.desk_access import checked_note, own_task
from chartadate.workflows.drafts import Edit, Saved, apply_edit
from chartadate.workflows.estimates import refresh_estimates
from chartadate.workflows.survey import survey_of

GUESSABLE_YEARS = YearRange(1, 2100)
# By one person at one charter.
MOST_GUESSES = 20
MOST_SUBMISSIONS = 50


@dataclass(frozen=True)
class Specimen:
    years: YearRange
    page: Page
    strip: Box


@dataclass(frozen=True)
class Desk:
    """All that a volunteer may know of a charter. Nothing here tells whether it is dated."""

    task: Task
    language: str
    pages: list[Page]
    guess_first: bool
    guess: StoredGuess | None
    specimens: list[Specimen]
    years: tuple[int, int]
    draft: Draft
    notes: list[Version]  # withheld until the guess is made, since they may speak of the date
    second_reading: bool


def take_up(collection: Collection, actor: Actor, token: str) -> Task:
    """Open a task that was skipped or finished."""
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE)
        charter_of(db, task)
        return tasks.open_task(db, task.account_id, task.charter_id, task.work)


def charter_of(db: Database, task: Task) -> Charter:
    charter = get_charter(db, task.charter_id)
    if charter is None:
        raise ChartadateError("This practice charter has made way for the real collection.")
    return charter


def lay_out(collection: Collection, actor: Actor, token: str) -> Desk:
    survey = survey_of(collection)
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE, Work.GUESS)
        charter = charter_of(db, task)
        guess = last_guess(db, task)
        guess_first = not guess and not guesses.seen_of(db, task.account_id, charter.id)
        versions = transcriptions.versions_of(db, charter.id)
        return Desk(
            task=task,
            language=charter.language,
            pages=pages_of(db, [charter.id]).get(charter.id, []),
            guess_first=guess_first,
            guess=guess,
            specimens=_show_specimens(db, task, charter, survey.specimens),
            years=survey.years,
            draft=tasks.draft_of(db, task),
            notes=[] if guess_first else _show_notes(db, task, versions),
            second_reading=task.work is Work.TRANSCRIBE and _is_second_reading(db, task, versions),
        )


def _own_guesses(db: Database, task: Task) -> list[StoredGuess]:
    return [g for g in guesses.guesses_at(db, [task.charter_id]) if g.account_id == task.account_id]


def last_guess(db: Database, task: Task) -> StoredGuess | None:
    return next(reversed(_own_guesses(db, task)), None)


def _show_specimens(
    db: Database, task: Task, charter: Charter, chosen: dict[int, tuple[Page, Box]]
) -> list[Specimen]:
    """The specimens that give nothing away about this charter. They now count as seen."""
    pages = pages_of(db, [charter.id, *chosen])
    own_images = {page.image_hash for page in pages.get(charter.id, [])}
    specimens = [
        Specimen(other.years, *chosen[other.id])
        for other in list_charters(db, chosen)
        if other.years and other.years.closed and other.id in pages
        if not (charter.group and other.group == charter.group)
        if own_images.isdisjoint(page.image_hash for page in pages[other.id])
    ]
    guesses.note_seen(db, task.account_id, [s.page.charter_id for s in specimens], Seen.ANSWER)
    return sorted(specimens, key=lambda specimen: specimen.years.middle)


def _show_notes(db: Database, task: Task, versions: list[Version]) -> list[Version]:
    """Why the charter was sent back, and why this person's last submission was returned."""
    if task.work is not Work.TRANSCRIBE:
        return []
    guesses.note_seen(db, task.account_id, [task.charter_id], Seen.OWN_TEXT)
    own = _own_submission(task, versions)
    sent_back = rounds(versions)[-1].sent_back
    return [
        version
        for version in versions
        if version is sent_back
        or (own and version.kind is Kind.RETURNED and version.subject_id == own.id)
        if version.note and not version.blocked
    ]


def _own_submission(task: Task, versions: list[Version]) -> Version | None:
    own = (v for v in reversed(versions) if v.account_id == task.account_id)
    return next((version for version in own if version.kind in SUBMISSIONS), None)


def own_submission(db: Database, task: Task) -> Version | None:
    return _own_submission(task, transcriptions.versions_of(db, task.charter_id))


def _is_second_reading(db: Database, task: Task, versions: list[Version]) -> bool:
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
        earlier = last_guess(db, task)
        seen = guesses.seen_of(db, task.account_id, task.charter_id)
        made = Made.AFTER_READING if seen or earlier or read_a_date else Made.BLIND
        made = Made.AFTER_ANSWER if Seen.ANSWER in seen else made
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
        guesses.note_seen(db, task.account_id, [task.charter_id], Seen.OWN_TEXT)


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
            kind = Kind.SECOND_READING if second else Kind.SUBMITTED
            transcriptions.add_version(db, task.charter_id, task.account_id, kind, text)
        tasks.close_task(db, task, "done")
    return saved


def update_estimate(collection: Collection, actor: Actor, token: str) -> None:
    """Date the charter again after a guess, a submission or a review."""
    with collection.reading() as db:
        task = own_task(db, actor, token)
    refresh_estimates(collection, [task.charter_id])


def skip(collection: Collection, actor: Actor, token: str) -> None:
    """Give the charter up. Its draft stays."""
    with collection.writing() as db:
        task = own_task(db, actor, token)
        finished = task.state == "done" or own_submission(db, task)
        tasks.close_task(db, task, "done" if finished else "skipped")


def flag_unreadable(collection: Collection, actor: Actor, token: str, note: str) -> None:
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE, Work.GUESS)
        if task.state != "done":
            flags.add_flag(db, task.charter_id, task.account_id, checked_note(note))
        tasks.close_task(db, task, "done")
