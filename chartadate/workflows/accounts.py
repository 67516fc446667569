"""What people do with their own account."""

import json
from datetime import UTC, datetime

from chartadate.crowd.credentials import hash_password
from chartadate.crowd.roles import Actor, Role
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store import accounts, tokens
from chartadate.store.accounts import Account
from chartadate.store.collection import Collection
from chartadate.workflows.desk import forget_account, personal_work
from chartadate.workflows.people import stand_down
from chartadate.workflows.permissions import require
from chartadate.workflows.signing_in import check_password, replace_password


def own_account(collection: Collection, actor: Actor) -> Account:
    with collection.reading() as db:
        require(db, actor, Role.VOLUNTEER)
        account = accounts.get_account(db, actor.account_id or 0)
    if account is None:
        raise NotAllowedError("Please sign in to do this.")
    return account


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
    with collection.writing() as db:
        require(db, actor, Role.VOLUNTEER)
        replace_password(db, account.id, password_hash, keep=session)


def set_on_leaderboard(collection: Collection, actor: Actor, listed: bool) -> None:
    account = own_account(collection, actor)
    with collection.writing() as db:
        require(db, actor, Role.VOLUNTEER)
        accounts.set_on_leaderboard(db, account.id, listed)


def personal_data(collection: Collection, actor: Actor) -> bytes:
    """All that the collection holds about a person, as JSON."""
    account = own_account(collection, actor)
    details = {
        "name": account.name,
        "role": account.role.name.lower(),
        "joined": datetime.fromtimestamp(account.created_at, UTC).isoformat(timespec="seconds"),
        "on_leaderboard": account.on_leaderboard,
    }
    data = {"account": details, **personal_work(collection, account.id)}
    return json.dumps(data, ensure_ascii=False, indent=2).encode()


def delete_account(collection: Collection, actor: Actor, password: str) -> None:
    """Forget the person. What they submitted stays, unnamed."""
    account = _confirmed(collection, actor, password)
    with collection.writing() as db:
        require(db, actor, Role.VOLUNTEER)
        stand_down(db, account.id)
        forget_account(db, account.id)
        tokens.end_sessions(db, account.id)
        tokens.drop_reset_links(db, account.id)
        accounts.erase_account(db, account.id)
