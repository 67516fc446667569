"""What the rest of the portal asks of the desk: send a charter back, follow up an account."""

from datetime import UTC, datetime
from typing import Any

from sqlite_utils import Database

from chartadate.crowd.versions import Kind
from chartadate.store import guesses, tasks, transcriptions
from chartadate.store.charters import list_charters
from chartadate.store.collection import Collection
from chartadate.workflows.estimates import refresh_estimates


def send_back(db: Database, charter_id: int, note: str) -> int:
    """Ask for fresh transcriptions. Volunteers see the note once they have guessed."""
    return transcriptions.add_version(db, charter_id, None, Kind.SENT_BACK, note=note)


def cancel_send_back(db: Database, send_back_id: int) -> None:
    charter_id = transcriptions.charter_of_version(db, send_back_id)
    kind = Kind.SEND_BACK_CANCELLED
    transcriptions.add_version(db, charter_id, None, kind, subject_id=send_back_id)


def account_changed(collection: Collection, account_id: int) -> None:
    """Take a blocked account's work out of texts and estimates, or put an unblocked one's back."""
    with collection.reading() as db:
        worked_on = transcriptions.charters_worked_on(db, account_id)
        guessed_at = {guess.charter_id for guess in guesses.guesses_by(db, [account_id])}
    for charter_id in worked_on:
        with collection.writing() as db:
            transcriptions.settle(db, charter_id)
    refresh_estimates(collection, sorted(guessed_at.union(worked_on)))


def forget_account(db: Database, account_id: int) -> None:
    """Delete what is private to an account. Its submissions and guesses stay."""
    tasks.forget_tasks(db, account_id)
    guesses.forget_seen(db, account_id)


def personal_work(collection: Collection, account_id: int) -> dict[str, list[dict[str, Any]]]:
    """All that a person has typed. A charter is named only if they have been shown its answer."""
    with collection.reading() as db:
        shown = list_charters(db, guesses.charters_seen(db, account_id, guesses.Seen.ANSWER))
        worked_on = transcriptions.charters_worked_on(db, account_id)
        versions = transcriptions.versions_by_charter(db, worked_on)
        drafts = tasks.drafts_of(db, account_id)
        own_guesses = guesses.guesses_by(db, [account_id])
    references = {charter.id: charter.reference for charter in shown}

    def entry(charter_id: int, at: float, **fields: Any) -> dict[str, Any]:
        when = datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
        return {"charter": references.get(charter_id), "time": when, **fields}

    return {
        "transcriptions": [
            entry(v.charter_id, v.created_at, kind=v.kind.value, text=v.text, note=v.note)
            for history in versions.values()
            for v in history
            if v.account_id == account_id
        ],
        "drafts": [
            entry(task.charter_id, draft.saved_at, text=draft.text)
            for task, draft in drafts
            if draft.text
        ],
        "guesses": [
            entry(guess.charter_id, guess.created_at, years=str(guess.years), made=guess.made.value)
            for guess in own_guesses
        ],
    }
