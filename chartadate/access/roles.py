"""Who is acting, and with what standing."""

from dataclasses import dataclass
from enum import IntEnum


class Role(IntEnum):
    """Each role may do all that the ones before it may."""

    VISITOR = 0
    VOLUNTEER = 1
    ARCHIVIST = 2


@dataclass(frozen=True)
class Actor:
    account_id: int | None
    name: str
    role: Role


VISITOR = Actor(None, "Visitor", Role.VISITOR)
# Whoever runs a command already has the collection's files.
OPERATOR = Actor(None, "Command line", Role.ARCHIVIST)
