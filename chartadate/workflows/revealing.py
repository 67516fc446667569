"""The checks that come before a charter's date or estimate is shown."""

from collections.abc import Iterable

from chartadate.crowd.roles import Actor
from chartadate.errors import NotAllowedError
from chartadate.store.collection import Collection
from chartadate.workflows.guessing import note_answer_shown
from chartadate.workflows.permissions import may_see_results


def sees_results(collection: Collection, actor: Actor) -> bool:
    with collection.reading() as db:
        return may_see_results(db, actor)


def require_results(collection: Collection, actor: Actor) -> None:
    if not sees_results(collection, actor):
        raise NotAllowedError("The archivist has not published this collection's dates.")


def note_shown(collection: Collection, actor: Actor, charter_ids: Iterable[int]) -> None:
    """Allow these charters' dates to be shown. A later guess at them is no longer blind."""
    require_results(collection, actor)
    if actor.account_id is not None:
        note_answer_shown(collection, actor, list(charter_ids))
