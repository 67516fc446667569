"""The checks that come before a charter's date or estimate is shown."""

from collections.abc import Iterable

from chartadate.crowd.roles import Actor
from chartadate.store.collection import Collection
from chartadate.workflows.evidence import batches
from chartadate.workflows.guessing import note_answer_shown
from chartadate.workflows.permissions import RESULTS, may_see_results, require

NOTES_AT_ONCE = 5000


def sees_results(collection: Collection, actor: Actor) -> bool:
    with collection.reading() as db:
        return may_see_results(db, actor)


def require_results(collection: Collection, actor: Actor) -> None:
    with collection.reading() as db:
        require(db, actor, RESULTS)


def note_shown(collection: Collection, actor: Actor, charter_ids: Iterable[int]) -> None:
    """Allow these charters' dates to be shown. A later guess at them is no longer blind."""
    require_results(collection, actor)
    for batch in batches(charter_ids, NOTES_AT_ONCE):
        note_answer_shown(collection, actor, batch)
