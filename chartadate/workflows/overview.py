"""The plain facts about a collection that many pages start from."""

from dataclasses import dataclass

from chartadate.access.roles import Actor
from chartadate.store import charters
from chartadate.store.charters import Page
from chartadate.store.collection import Collection
from chartadate.store.dating.models import StoredModel, current_model
from chartadate.store.desk.transcriptions import ProgressCounts, progress_counts
from chartadate.workflows.permissions import IMAGES, INVITATION_ONLY, PUBLISHED, allows


@dataclass(frozen=True)
class Overview:
    empty: bool
    practice: bool  # it holds the practice set and nothing else
    model: StoredModel | None
    published: bool
    invitation_only: bool


def overview(collection: Collection) -> Overview:
    with collection.reading() as db:
        settings = PUBLISHED.read(db), INVITATION_ONLY.read(db)
        return Overview(
            charters.is_empty(db), charters.is_practice(db), current_model(db), *settings
        )


def progress_and_specimen(
    collection: Collection, actor: Actor
) -> tuple[ProgressCounts, Page | None]:
    """The work done so far, and a page to show if this person may see one."""
    with collection.reading() as db:
        return progress_counts(db), charters.first_page(db) if allows(db, actor, IMAGES) else None


def languages_and_places(collection: Collection) -> tuple[list[str], list[str]]:
    with collection.reading() as db:
        return charters.languages(db), charters.places(db)
