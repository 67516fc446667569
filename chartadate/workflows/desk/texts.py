"""Adding a version of a charter's text, and keeping the text in use in line with them."""

from sqlite3 import Connection

from chartadate.crowd.consensus import crowd_text
from chartadate.crowd.versions import Round, VersionKind, credited, rounds
from chartadate.store.collection import Collection
from chartadate.store.desk import guesses, transcriptions
from chartadate.store.desk.transcriptions import versions_by_charter, versions_of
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


def current_round(db: Connection, charter_id: int) -> Round:
    return rounds(versions_of(db, charter_id))[-1]


def contributors(db: Connection) -> dict[int, list[str]]:
    """The people to credit for each charter's text."""
    names = {
        charter_id: credited(rounds(versions))
        for charter_id, versions in versions_by_charter(db, None).items()
    }
    return {charter_id: people for charter_id, people in names.items() if people}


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


def _settle(db: Connection, charter_id: int) -> None:
    history = rounds(versions_of(db, charter_id))
    transcriptions.save_standing(db, charter_id, history[-1], crowd_text(history))
