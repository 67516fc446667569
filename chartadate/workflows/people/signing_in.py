"""Signing up, in and out. A sign-in is a token, which the browser keeps in a cookie."""

import logging
import sqlite3
import time
from contextlib import suppress
from sqlite3 import Connection

from chartadate.access.credentials import LONGEST_NAME, clean_name, hash_password, password_matches
from chartadate.access.rate_limits import RateLimit
from chartadate.access.roles import VISITOR, Actor, Role
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.collection import Collection
from chartadate.store.people import accounts, tokens
from chartadate.store.people.accounts import Account
from chartadate.store.people.tokens import DAY, Link, Purpose
from chartadate.workflows.permissions import INVITATION_ONLY

FIRST_LINK_DAYS = 7

# A whole reading room may share one address, so the limits for an address are generous.
_failures_at_name_from_address = RateLimit("wrong passwords", 8, 15 * 60)
_failures_at_name = RateLimit("wrong passwords", 60, 60 * 60)
_failures_from_address = RateLimit("wrong passwords", 150, 15 * 60)
_sign_ups_from_address = RateLimit("new accounts from this address", 150, 6 * 60 * 60)
_sign_ups = RateLimit("new accounts", 1000, 6 * 60 * 60)

log = logging.getLogger(__name__)


def actor_of(collection: Collection, token: str) -> Actor:
    """Who holds this token: a visitor, unless it belongs to an account in good standing."""
    if not token:
        return VISITOR
    with collection.reading() as db:
        session = tokens.find_session(db, token)
        account = accounts.get_account(db, session[0]) if session else None
    if session is None or account is None or account.blocked:
        return VISITOR
    if session[1] < time.time() - DAY:
        # A full disk must not also stop people reading.
        with suppress(sqlite3.OperationalError), collection.writing() as db:
            tokens.renew_session(db, token)
    return account.actor


def check_password(
    collection: Collection, name: str, password: str, address: str
) -> Account | None:
    """The account that this name and password open, if any. Failures are counted and limited."""
    key = (collection.folder, accounts.name_key(name[: 2 * LONGEST_NAME]))
    turns = [
        (_failures_at_name_from_address, (key, address)),
        (_failures_from_address, (collection.folder, address)),
        (_failures_at_name, key),
    ]
    for limit, whose in turns:
        limit.take(whose)
    with collection.reading() as db:
        account = accounts.find_account(db, name)
        password_hash = accounts.password_hash_of(db, account.id) if account else ""
    if not password_matches(password_hash, password):
        log.warning("Wrong name or password from %s", address)
        return None
    for limit, whose in turns:
        limit.give_back(whose)
    return account


def sign_in(collection: Collection, name: str, password: str, address: str) -> str:
    account = check_password(collection, name, password, address)
    if account is None:
        raise ChartadateError("That name and password do not match.")
    if account.blocked:
        raise NotAllowedError("This account has been blocked. Please speak to the archivist.")
    with collection.writing() as db:
        return tokens.add_session(db, account.id)


def sign_out(collection: Collection, token: str) -> None:
    with collection.writing() as db:
        tokens.end_session(db, token)


def sign_up(
    collection: Collection,
    name: str,
    password: str,
    address: str,
    link_token: str = "",
    credited: bool = False,
) -> str:
    """Make an account and sign it in. It is a volunteer's, unless the link says otherwise."""
    name = clean_name(name)
    # Checked before the slow hashing, and again where it counts.
    with collection.reading() as db:
        _admitting_link(db, link_token)
        require_free_name(db, name)
    password_hash = hash_password(password)
    if not link_token:
        _sign_ups_from_address.take((collection.folder, address))
        _sign_ups.take(collection.folder)
    with collection.writing() as db:
        link = _admitting_link(db, link_token)
        require_free_name(db, name)
        role = link.role if link else Role.VOLUNTEER
        actor = accounts.add_account(db, name, password_hash, role, credited)
        if link:
            tokens.use_link(db, link.id)
        assert actor.account_id is not None
        return tokens.add_session(db, actor.account_id)


def reset_password(collection: Collection, link_token: str, password: str) -> str:
    """Set a password through a reset link, and sign its owner in here and out elsewhere."""
    with collection.reading() as db:
        _account_to_reset(db, link_token)
    password_hash = hash_password(password)
    with collection.writing() as db:
        account_id = _account_to_reset(db, link_token)
        replace_password(db, account_id, password_hash)
        return tokens.add_session(db, account_id)


def replace_password(db: Connection, account_id: int, password_hash: str, keep: str = "") -> None:
    """Set a password and close every other way into the account but the session `keep`."""
    accounts.update(db, account_id, password_hash=password_hash)
    tokens.end_sessions(db, account_id, keep)
    tokens.drop_links(db, "account_id", account_id)


def first_archivist_link(collection: Collection) -> str | None:
    """While nobody is archivist, the token of a fresh link that makes the first one."""
    if has_archivist(collection):
        return None
    with collection.writing() as db:
        tokens.drop_links(db, "purpose", Purpose.FIRST)
        return tokens.add_link(db, Purpose.FIRST, Role.ARCHIVIST, days=FIRST_LINK_DAYS)


def _open_link(db: Connection, token: str) -> Link:
    link = tokens.find_link(db, token)
    if link is None or (link.purpose is Purpose.FIRST and accounts.archivists(db)):
        raise NotAllowedError("This link has been used or has expired. Please ask for a new one.")
    return link


def require_free_name(db: Connection, name: str) -> None:
    reserved = accounts.name_key(name).startswith(accounts.name_key(accounts.FORMER))
    if reserved or accounts.find_account(db, name):
        raise ChartadateError(f"The name {name} is taken. Please choose another.")


def _admitting_link(db: Connection, token: str) -> Link | None:
    if not token:
        if INVITATION_ONLY.read(db):
            raise NotAllowedError("Joining is by invitation. Please ask the archivist for a link.")
        return None
    link = _open_link(db, token)
    if link.purpose is Purpose.RESET:
        raise NotAllowedError("This link resets a password; it cannot make an account.")
    return link


def _account_to_reset(db: Connection, token: str) -> int:
    link = _open_link(db, token)
    if link.account_id is None:
        raise NotAllowedError("This link is an invitation; it cannot reset a password.")
    return link.account_id


def follow_link(collection: Collection, token: str) -> tuple[Link, Account | None]:
    """A link that still works, and the account whose password it resets, if it does."""
    with collection.reading() as db:
        link = _open_link(db, token)
        return link, accounts.get_account(db, link.account_id or 0)


def has_archivist(collection: Collection) -> bool:
    return bool(collection.read(accounts.archivists))
