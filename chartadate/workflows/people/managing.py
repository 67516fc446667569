"""What an archivist does about people: accounts, invitations, roles, blocks and publishing."""

import logging
from sqlite3 import Connection

from chartadate.access.credentials import clean_name, hash_password
from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.store.collection import Collection
from chartadate.store.people import accounts, tokens
from chartadate.store.people.accounts import Account
from chartadate.store.people.tokens import Link, Purpose
from chartadate.workflows.people.signing_in import replace_password, require_free_name
from chartadate.workflows.permissions import INVITATION_ONLY, PUBLISHED, reading_as, writing_as

INVITATION_DAYS = 14
RESET_DAYS = 2
MOST_USES = 1000
LONGEST_NOTE = 100

log = logging.getLogger(__name__)


def add_person(collection: Collection, actor: Actor, name: str, password: str, role: Role) -> Actor:
    name, password_hash = clean_name(name), hash_password(password)
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        require_free_name(db, name)
        return accounts.add_account(db, name, password_hash, role)


def set_password(collection: Collection, actor: Actor, account_id: int, password: str) -> None:
    password_hash = hash_password(password)
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        replace_password(db, _existing(db, account_id).id, password_hash)


def make_reset_link(collection: Collection, actor: Actor, account_id: int) -> str:
    """The token of a link with which the person chooses a new password."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        account = _existing(db, account_id)
        if account.blocked:
            raise ChartadateError(f"{account.name} is blocked. Unblock them first.")
        tokens.drop_links(db, "account_id", account_id)
        token = tokens.add_link(
            db,
            Purpose.RESET,
            account.role,
            days=RESET_DAYS,
            account_id=account_id,
            made_by=actor.account_id,
        )
    log.info("%r made a reset link for account %d", actor.name, account_id)
    return token


def invite(collection: Collection, actor: Actor, role: Role, uses: int = 1, note: str = "") -> str:
    """The token of a link with which `uses` people can join."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        if role is Role.ARCHIVIST and uses != 1:
            raise ChartadateError("An archivist's invitation is for one person.")
        if not 1 <= uses <= MOST_USES:
            raise ChartadateError(f"An invitation is for 1 to {MOST_USES} people.")
        if len(note) > LONGEST_NOTE:
            raise ChartadateError(f"The note can have at most {LONGEST_NOTE} characters.")
        return tokens.add_link(
            db,
            Purpose.INVITATION,
            role,
            days=INVITATION_DAYS,
            uses=uses,
            note=note.strip(),
            made_by=actor.account_id,
        )


def withdraw_invitation(collection: Collection, actor: Actor, link_id: int) -> None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        tokens.drop_links(db, "id", link_id)


def set_role(collection: Collection, actor: Actor, account_id: int, role: Role) -> None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        _existing(db, account_id)
        if role is not Role.ARCHIVIST:
            stand_down(db, account_id)
        accounts.update(db, account_id, role=role.name.lower())
        # A link made for a volunteer must not come to open an archivist's account.
        tokens.drop_links(db, "account_id", account_id)
    log.info("%r made account %d %s", actor.name, account_id, role.name.lower())


def set_blocked(collection: Collection, actor: Actor, account_id: int, blocked: bool) -> None:
    """Blocking signs a person out and takes their work out of texts and estimates.

    A deleted account can be blocked too, since its work stays.
    """
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        if blocked:
            stand_down(db, account_id)
            tokens.end_sessions(db, account_id)
            tokens.drop_links(db, "account_id", account_id)
        accounts.update(db, account_id, blocked=blocked)
    log.info("%r %s account %d", actor.name, "blocked" if blocked else "unblocked", account_id)
    from chartadate.workflows.desk.texts import account_changed  # it loads NumPy

    account_changed(collection, account_id)


def set_invitation_only(collection: Collection, actor: Actor, invitation_only: bool) -> None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        INVITATION_ONLY.write(db, invitation_only)


def set_published(collection: Collection, actor: Actor, published: bool) -> None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        PUBLISHED.write(db, published)
    log.info("%r %s the collection", actor.name, "published" if published else "unpublished")


def stand_down(db: Connection, account_id: int) -> None:
    """End what an account could do as archivist, unless that would leave the collection none."""
    remaining = accounts.archivists(db)
    if [account.id for account in remaining] == [account_id]:
        raise ChartadateError(
            f"{remaining[0].name} is the only archivist. Make someone else an archivist first."
        )
    tokens.drop_links(db, "made_by", account_id)


def _existing(db: Connection, account_id: int) -> Account:
    account = accounts.get_account(db, account_id)
    if account is None:
        raise ChartadateError("That account has been deleted.")
    return account


def everyone(collection: Collection, actor: Actor) -> list[Account]:
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        return accounts.list_accounts(db)


def work_done(collection: Collection, actor: Actor, account_id: int) -> tuple[int, int, int, float]:
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        return accounts.work_done(db, account_id)


def invitations(collection: Collection, actor: Actor) -> list[Link]:
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        return tokens.open_invitations(db)
