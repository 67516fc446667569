"""What people do with their own account."""

import json
from datetime import UTC, datetime
from typing import Any

from chartadate.access.credentials import hash_password
from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.charters import list_charters
from chartadate.store.collection import Collection
from chartadate.store.desk import flags, guesses, tasks, transcriptions
from chartadate.store.people import accounts, tokens
from chartadate.store.people.accounts import Account
from chartadate.workflows.people.managing import stand_down
from chartadate.workflows.people.signing_in import check_password, replace_password
from chartadate.workflows.permissions import reading_as, writing_as


def own_account(collection: Collection, actor: Actor) -> Account:
    with reading_as(collection, actor, Role.VOLUNTEER) as db:
        if account := accounts.get_account(db, actor.account_id or 0):
            return account
    raise NotAllowedError("Please sign in to do this.")


def _confirmed(collection: Collection, actor: Actor, password: str) -> Account:
    """Ask for the password again, since a signed-in computer may have been left unattended."""
    account = own_account(collection, actor)
    if not check_password(collection, account.name, password, f"account {account.id}"):
        raise ChartadateError("That is not your password.")
    return account


def change_password(
    collection: Collection, actor: Actor, present: str, new: str, session: str = ""
) -> None:
    """Also signs the person out everywhere but in `session`."""
    account, password_hash = _confirmed(collection, actor, present), hash_password(new)
    with writing_as(collection, actor, Role.VOLUNTEER) as db:
        replace_password(db, account.id, password_hash, keep=session)


def set_on_leaderboard(collection: Collection, actor: Actor, listed: bool) -> None:
    account = own_account(collection, actor)
    with writing_as(collection, actor, Role.VOLUNTEER) as db:
        accounts.update(db, account.id, on_leaderboard=listed)


def set_credited(collection: Collection, actor: Actor, credited: bool) -> None:
    account = own_account(collection, actor)
    with writing_as(collection, actor, Role.VOLUNTEER) as db:
        accounts.update(db, account.id, credited=credited)


def personal_data(collection: Collection, actor: Actor) -> bytes:
    """All that the collection holds about a person, as JSON."""
    account = own_account(collection, actor)
    details = {
        "name": account.name,
        "role": account.role.name.lower(),
        "joined": datetime.fromtimestamp(account.created_at, UTC).isoformat(timespec="seconds"),
        "on_leaderboard": account.on_leaderboard,
        "named_in_exports": account.credited,
    }
    data = {"account": details, **_personal_work(collection, account.id)}
    return json.dumps(data, ensure_ascii=False, indent=2).encode()


def delete_account(collection: Collection, actor: Actor, password: str) -> None:
    """Forget the person. What they submitted stays, unnamed."""
    account = _confirmed(collection, actor, password)
    with writing_as(collection, actor, Role.VOLUNTEER) as db:
        stand_down(db, account.id)
        tasks.forget_tasks(db, account.id)
        guesses.forget_seen(db, account.id)
        tokens.end_sessions(db, account.id)
        tokens.drop_links(db, "account_id", account.id)
        accounts.erase_account(db, account.id)


def _personal_work(collection: Collection, account_id: int) -> dict[str, list[dict[str, Any]]]:
    """All that a person has typed. A charter is named only if they have been shown its answer."""
    with collection.reading() as db:
        shown = list_charters(db, guesses.charters_seen(db, account_id, guesses.Shown.ANSWER))
        worked_on = transcriptions.charters_worked_on(db, account_id)
        versions = transcriptions.versions_by_charter(db, worked_on)
        drafts = tasks.drafts_of(db, account_id)
        earlier = [(task, tasks.earlier_drafts(db, task)) for task, _ in drafts]
        own_flags = flags.flags_by(db, account_id)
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
        "earlier_drafts": [
            entry(task.charter_id, at, text=text) for task, texts in earlier for at, text in texts
        ],
        "flags": [entry(charter_id, at, note=note) for charter_id, at, note in own_flags],
        "guesses": [
            entry(guess.charter_id, guess.created_at, years=str(guess.years), made=guess.made.value)
            for guess in own_guesses
        ],
    }
