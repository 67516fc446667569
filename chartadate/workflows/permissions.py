"""The checks that every workflow makes before it writes or reveals."""

from sqlite_utils import Database

from chartadate.crowd.roles import Actor, Role
from chartadate.errors import NotAllowedError
from chartadate.store.settings import Setting

PUBLISHED = Setting("published", False)


def require(db: Database, actor: Actor, role: Role) -> None:
    """Refuse anyone who does not hold `role`."""
    if actor.role < role:
        raise NotAllowedError(f"Please sign in as {role.name.lower()} to do this.")


def may_see_results(db: Database, actor: Actor) -> bool:
    """Whether catalogue dates, estimates and the model's figures may be shown."""
    return actor.role is Role.ARCHIVIST or PUBLISHED.read(db)
