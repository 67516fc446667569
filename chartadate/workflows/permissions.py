"""The checks that every workflow makes before it writes or reveals."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.batches import batched
from chartadate.errors import NotAllowedError
from chartadate.store.collection import Collection
from chartadate.store.desk.guesses import Shown, charters_seen, note_seen
from chartadate.store.people.accounts import get_account
from chartadate.store.settings import Setting

PUBLISHED = Setting("published", False)
INVITATION_ONLY = Setting("invitation_only", False)
NOTES_AT_ONCE = 5000


class Audience(Enum):
    """What publishing opens to everyone."""

    RESULTS = auto()  # until then, for archivists
    IMAGES = auto()  # until then, for anyone signed in


Access = Role | Audience
RESULTS = Audience.RESULTS
IMAGES = Audience.IMAGES
_UNTIL_PUBLISHED = {RESULTS: Role.ARCHIVIST, IMAGES: Role.VOLUNTEER}


def present_role(db: Connection, actor: Actor) -> Role:
    """The actor's role now: they may have been blocked or demoted since their page was drawn."""
    if actor.account_id is None:
        return actor.role
    account = get_account(db, actor.account_id)
    return Role.VISITOR if account is None or account.blocked else min(actor.role, account.role)


def role_needed(access: Access, published: bool) -> Role:
    if isinstance(access, Role):
        return access
    return Role.VISITOR if published else _UNTIL_PUBLISHED[access]


def allows(db: Connection, actor: Actor, access: Access) -> bool:
    return present_role(db, actor) >= role_needed(access, PUBLISHED.read(db))


def require(db: Connection, actor: Actor, access: Access) -> None:
    """Refuse anyone who does not have `access`."""
    if allows(db, actor, access):
        return
    if access is RESULTS:
        raise NotAllowedError("Only archivists can see this until the collection is published.")
    if access is Role.ARCHIVIST:
        raise NotAllowedError("Only an archivist can do this.")
    raise NotAllowedError("Please sign in to do this.")


@contextmanager
def reading_as(collection: Collection, actor: Actor, access: Access) -> Iterator[Connection]:
    with collection.reading() as db:
        require(db, actor, access)
        yield db


@contextmanager
def writing_as(collection: Collection, actor: Actor, access: Access) -> Iterator[Connection]:
    with collection.writing() as db:
        require(db, actor, access)
        yield db


def admit(collection: Collection, actor: Actor, access: Access) -> None:
    """`require`, for one who has no transaction open."""
    collection.read(require, actor, access)


def sees_results(collection: Collection, actor: Actor) -> bool:
    """Whether catalogue dates, estimates and the model's figures may be shown."""
    return collection.read(allows, actor, RESULTS)


def note_shown(collection: Collection, actor: Actor, charter_ids: Iterable[int]) -> None:
    """Allow these charters' dates to be shown. A later guess at them is no longer blind."""
    admit(collection, actor, RESULTS)
    if actor.account_id is not None:
        seen = collection.read(charters_seen, actor.account_id, Shown.ANSWER)
        for batch in batched(set(charter_ids) - seen, NOTES_AT_ONCE):
            with collection.writing() as db:
                note_seen(db, actor.account_id, batch, Shown.ANSWER)
