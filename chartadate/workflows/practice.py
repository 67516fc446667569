"""Filling an empty collection with generated charters, so that every page works at once."""

from collections.abc import Iterator

from chartadate.crowd.roles import Actor
from chartadate.formats.records import CharterRecord
from chartadate.practice.charters import generate_charters
from chartadate.progress import Progress, silent, stage
from chartadate.store.charters import is_practice
from chartadate.store.collection import Collection
from chartadate.workflows.importing import import_records
from chartadate.workflows.training import train_collection

PRACTICE_CHARTERS = 150


def create_practice_set(
    collection: Collection,
    actor: Actor,
    progress: Progress = silent,
    count: int = PRACTICE_CHARTERS,
) -> None:
    """Add the practice charters and train on them. Run again, it finishes what was begun."""

    def written() -> Iterator[CharterRecord]:
        for index, record in enumerate(generate_charters(count)):
            progress(0.4 * index / count, "Writing the practice charters")
            yield record

    import_records(collection, actor, written(), practice=True)
    with collection.reading() as db:
        still_wanted = is_practice(db)
    if still_wanted:
        train_collection(collection, actor, progress=stage(progress, 0.4, 1))
