"""Accounts and sign-ins for tests, made without going through the portal."""

from functools import cache

from chartadate.access.credentials import hash_password
from chartadate.access.roles import Role
from chartadate.store.people import accounts, tokens
from chartadate.web.server.served import cookie_name
from chartadate.workflows.permissions import PUBLISHED

PASSWORD = "sealed with green wax"


@cache
def _password_hash():
    return hash_password(PASSWORD)


def make_account(collection, name, role=Role.VOLUNTEER):
    """The actor of the account with this name, which is made if there is none."""
    with collection.writing() as db:
        existing = accounts.find_account(db, name)
        if existing:
            return existing.actor
        return accounts.add_account(db, name, _password_hash(), role)


def cookies_of(collection, actor):
    """The cookies of a fresh sign-in; none for a visitor."""
    if actor.account_id is None:
        return {}
    with collection.writing() as db:
        return {cookie_name(collection): tokens.add_session(db, actor.account_id)}


def publish(collection, published=True):
    with collection.writing() as db:
        PUBLISHED.write(db, published)
