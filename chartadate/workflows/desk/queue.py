"""Handing out the next charter."""

import random
from collections.abc import Callable, Iterator
from enum import StrEnum
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.batches import batched
from chartadate.store.charters import get_charter
from chartadate.store.collection import Collection
from chartadate.store.desk import queue as store
from chartadate.store.desk import tasks
from chartadate.store.desk.tasks import Task, Work
from chartadate.workflows.desk.checks import account_for, may_review
from chartadate.workflows.desk.rankings import Ranking, Rankings, rankings_of
from chartadate.workflows.desk.settings import TRANSCRIPTIONS_NEEDED
from chartadate.workflows.desk.texts import current_round

DATED_SHARE = 1 / 3
BATCH = 100

# Which of some charters may be offered now, the best first.
Sieve = Callable[[Connection, list[int]], list[int]]


class Offer(StrEnum):
    QUEUE = "queue"
    SKIPPED = "skipped"
    SECOND_READING = "second reading"


class Lull(StrEnum):
    """Why there is nothing to hand out."""

    NO_IMAGES = "no images"
    NOT_IN_LANGUAGE = "not in language"
    ALL_HAVE_TEXTS = "all have texts"
    NONE_FOR_YOU = "none for you"


def next_task(
    collection: Collection,
    actor: Actor,
    work: Work,
    language: str = "",
    source: Offer = Offer.QUEUE,
) -> Task | Lull:
    """The task that this person left open, else a lease on the charter that helps most."""
    with collection.writing() as db:
        account = account_for(db, actor, work)
        state: tasks.State = "skipped" if source is Offer.SKIPPED else "open"
        if task := _resume(db, actor, tasks.tasks_of(db, account, work, state), language):
            return task
    rankings = rankings_of(collection)
    sieve = _sieve(actor, account, work, language, source)
    for batch in _batches(collection, rankings, work, language, source):
        with collection.reading() as db:
            if not sieve(db, batch):
                continue
        # Somebody else may have been quicker.
        with collection.writing() as db:
            if free := sieve(db, batch):
                return tasks.open_task(db, account, free[0], work)
    return _lull(rankings, work, language)


def _resume(db: Connection, actor: Actor, earlier: list[Task], language: str) -> Task | None:
    skipped = bool(earlier) and earlier[0].state == "skipped"
    # Of skipped ones the oldest comes first, so that skipping again leads to another.
    for task in reversed(earlier) if skipped else earlier:
        charter = get_charter(db, task.charter_id)
        if charter is None or language not in ("", charter.language):
            continue
        if _still_worth_doing(db, actor, task):
            return reopen(db, task)
        tasks.close_task(db, task, "done")
    return None


def reopen(db: Connection, task: Task) -> Task:
    """One whose text is in holds no lease, or they would fill a second transcriber's place too."""
    submitted = {version.account_id for version in current_round(db, task.charter_id).submissions}
    lease = task.work is not Work.TRANSCRIBE or task.account_id not in submitted
    return tasks.open_task(db, task.account_id, task.charter_id, task.work, lease=lease)


def _still_worth_doing(db: Connection, actor: Actor, task: Task) -> bool:
    if task.work is Work.REVIEW:
        return may_review(db, actor, task.charter_id)
    if task.work is Work.GUESS:
        return True
    text = tasks.draft_of(db, task).text
    if task.leased or text:
        # One that was opened again only to be read is still finished.
        return not current_round(db, task.charter_id).holds(task.account_id, text)
    needed = TRANSCRIPTIONS_NEEDED.read(db)
    return bool(store.wanting_transcription(db, [task.charter_id], task.account_id, needed))


def _sieve(actor: Actor, account: int, work: Work, language: str, source: Offer) -> Sieve:
    def sieve(db: Connection, ids: list[int]) -> list[int]:
        needed = TRANSCRIPTIONS_NEEDED.read(db)
        if work is Work.REVIEW:
            return store.reviewable(db, account, needed, actor.role is Role.ARCHIVIST, language)
        if work is Work.GUESS:
            return store.guessable(db, ids, account)
        if source is not Offer.SECOND_READING:
            ids = store.wanting_transcription(db, ids, account, needed)
        return store.new_to_transcriber(db, ids, account)

    return sieve


def _batches(
    collection: Collection, rankings: Rankings, work: Work, language: str, source: Offer
) -> Iterator[list[int]]:
    if work is Work.REVIEW:
        yield []  # reviews need no ranking
    elif work is Work.GUESS:
        yield from _mixed(rankings.to_guess, language)
    elif source is Offer.SECOND_READING:
        yield from _mixed(rankings.to_read_again, language)
    else:
        sent_back = collection.read(store.sent_back, language)
        yield sent_back
        yield from _mixed(rankings.to_transcribe, language)


def _mixed(ranking: Ranking, language: str) -> Iterator[list[int]]:
    """Dated charters come up by chance, so that nobody can tell when they are being tested."""
    dated_first = random.random() < DATED_SHARE
    for ranked in (ranking.dated, ranking.undated)[:: 1 if dated_first else -1]:
        ids = (candidate.id for candidate in ranked if language in ("", candidate.language))
        yield from batched(ids, BATCH)


def _lull(rankings: Rankings, work: Work, language: str) -> Lull:
    if not rankings.has_images:
        return Lull.NO_IMAGES
    wanted = rankings.to_transcribe
    if work is Work.TRANSCRIBE and not wanted.undated and not wanted.dated:
        return Lull.ALL_HAVE_TEXTS
    return Lull.NOT_IN_LANGUAGE if language else Lull.NONE_FOR_YOU


def skipped_count(collection: Collection, actor: Actor, work: Work) -> int:
    with collection.reading() as db:
        return len(tasks.tasks_of(db, account_for(db, actor, work), work, "skipped"))
