"""The checks that every workflow makes before it writes or reveals."""

from enum import Enum, auto

from sqlite_utils import Database

from chartadate.crowd.roles import Actor, Role
from chartadate.errors import NotAllowedError
from chartadate.store.accounts import get_account
from chartadate.store.settings import Setting

PUBLISHED = Setting("published", False)


class Audience(Enum):
    """What publishing opens to everyone."""

    RESULTS = auto()  # until then, for archivists
    IMAGES = auto()  # until then, for anyone signed in


Access = Role | Audience
RESULTS = Audience.RESULTS
IMAGES = Audience.IMAGES
_UNTIL_PUBLISHED = {RESULTS: Role.ARCHIVIST, IMAGES: Role.VOLUNTEER}


def present_role(db: Database, actor: Actor) -> Role:
    """The actor's role now: they may have been blocked or demoted since their page was drawn."""
    if actor.account_id is None:
        return actor.role
    account = get_account(db, actor.account_id)
    return Role.VISITOR if account is None or account.blocked else min(actor.role, account.role)


def role_needed(db: Database, access: Access) -> Role:
    if isinstance(access, Role):
        return access
    return Role.VISITOR if PUBLISHED.read(db) else _UNTIL_PUBLISHED[access]


def allows(db: Database, actor: Actor, access: Access) -> bool:
    return present_role(db, actor) >= role_needed(db, access)


def require(db: Database, actor: Actor, access: Access) -> None:
    """Refuse anyone who does not have `access`."""
    if allows(db, actor, access):
        return
    if access is RESULTS:
        raise NotAllowedError("Only archivists can see this until the collection is published.")
    if access is Role.ARCHIVIST:
        raise NotAllowedError("Only an archivist can do this.")
    raise NotAllowedError("Please sign in to do this.")


def may_see_results(db: Database, actor: Actor) -> bool:
    """Whether catalogue dates, estimates and the model's figures may be shown."""
    return allows(db, actor, RESULTS)
