"""What an archivist does about people: accounts, invitations, roles, blocks and publishing."""

import logging

from sqlite_utils import Database

from chartadate.crowd.credentials import clean_name, hash_password
from chartadate.crowd.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.store import accounts, tokens
from chartadate.store.accounts import Account
from chartadate.store.collection import Collection
from chartadate.store.tokens import Purpose
from chartadate.workflows.desk import account_changed
from chartadate.workflows.permissions import PUBLISHED, require
from chartadate.workflows.signing_in import INVITATION_ONLY, replace_password, require_free_name

INVITATION_DAYS = 14
RESET_DAYS = 2
MOST_USES = 1000
LONGEST_NOTE = 100

log = logging.getLogger(__name__)


def add_person(collection: Collection, actor: Actor, name: str, password: str, role: Role) -> Actor:
    name, password_hash = clean_name(name), hash_password(password)
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        require_free_name(db, name)
        return accounts.add_account(db, name, password_hash, role)


def set_password(collection: Collection, actor: Actor, account_id: int, password: str) -> None:
    password_hash = hash_password(password)
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        replace_password(db, _existing(db, account_id).id, password_hash)


def make_reset_link(collection: Collection, actor: Actor, account_id: int) -> str:
    """The token of a link with which the person chooses a new password."""
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        account = _existing(db, account_id)
        if account.blocked:
            raise ChartadateError(f"{account.name} is blocked. Unblock them first.")
        tokens.drop_reset_links(db, account_id)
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
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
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
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        tokens.drop_link(db, link_id)


def set_role(collection: Collection, actor: Actor, account_id: int, role: Role) -> None:
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        _existing(db, account_id)
        if role is not Role.ARCHIVIST:
            stand_down(db, account_id)
        accounts.set_role(db, account_id, role)
        # A link made for a volunteer must not come to open an archivist's account.
        tokens.drop_reset_links(db, account_id)
    log.info("%r made account %d %s", actor.name, account_id, role.name.lower())


def set_blocked(collection: Collection, actor: Actor, account_id: int, blocked: bool) -> None:
    """Blocking signs a person out and takes their work out of texts and estimates."""
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        _existing(db, account_id)
        if blocked:
            stand_down(db, account_id)
            tokens.end_sessions(db, account_id)
            tokens.drop_reset_links(db, account_id)
        accounts.set_blocked(db, account_id, blocked)
    log.info("%r %s account %d", actor.name, "blocked" if blocked else "unblocked", account_id)
    account_changed(collection, account_id)


def set_invitation_only(collection: Collection, actor: Actor, invitation_only: bool) -> None:
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        INVITATION_ONLY.write(db, invitation_only)


def set_published(collection: Collection, actor: Actor, published: bool) -> None:
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        PUBLISHED.write(db, published)
    log.info("%r %s the collection", actor.name, "published" if published else "unpublished")


def stand_down(db: Database, account_id: int) -> None:
    """End what an account could do as archivist, unless that would leave the collection none."""
    remaining = accounts.archivists(db)
    if [account.id for account in remaining] == [account_id]:
        raise ChartadateError(
            f"{remaining[0].name} is the only archivist. Make someone else an archivist first."
        )
    tokens.drop_links_made_by(db, account_id)


def _existing(db: Database, account_id: int) -> Account:
    account = accounts.get_account(db, account_id)
    if account is None:
        raise ChartadateError("That account has been deleted.")
    return account
