"""Adding a version of a charter's text, and keeping the text in use in line with them."""

from sqlite3 import Connection

from chartadate.crowd.consensus import crowd_text
from chartadate.crowd.versions import Round, Version, VersionKind, rounds
from chartadate.store.collection import Collection
from chartadate.store.desk import guesses, transcriptions
from chartadate.store.desk.transcriptions import versions_of
from chartadate.workflows.dating.estimates import refresh_estimates


def account_changed(collection: Collection, account_id: int) -> None:
    """Take a blocked account's work out of texts and estimates, or put an unblocked one's back."""
    with collection.reading() as db:
        worked_on = transcriptions.charters_worked_on(db, account_id)
        guessed_at = {guess.charter_id for guess in guesses.guesses_by(db, [account_id])}
    for charter_id in worked_on:
        with collection.writing() as db:
            _settle(db, charter_id)
    refresh_estimates(collection, sorted(guessed_at.union(worked_on)))


def complete_blocks(collection: Collection) -> None:
    """Take out blocked work that a crash or an earlier release has left in use."""
    for charter_id, text in collection.read(transcriptions.texts_with_blocked_work).items():
        if text != crowd_text(rounds(collection.read(versions_of, charter_id))):
            with collection.writing() as db:
                _settle(db, charter_id)


def current_round(db: Connection, charter_id: int) -> Round:
    return rounds(versions_of(db, charter_id))[-1]


def add_version(
    db: Connection,
    charter_id: int,
    account_id: int | None,
    kind: VersionKind,
    text: str = "",
    note: str = "",
    subject_id: int | None = None,
) -> int:
    added = transcriptions.insert_version(db, charter_id, account_id, kind, text, note, subject_id)
    _settle(db, charter_id)
    return added


def undo_version(db: Connection, version: Version) -> None:
    transcriptions.mark_undone(db, version.id)
    _settle(db, version.charter_id)


def _settle(db: Connection, charter_id: int) -> None:
    history = rounds(versions_of(db, charter_id))
    transcriptions.save_standing(db, charter_id, history[-1], crowd_text(history))
