"""Describing hands by their letter-forms."""

from collections.abc import Iterable

from sqlite_utils import Database

from chartadate.hands.letterforms import Description, describe
from chartadate.store import letterforms as store
from chartadate.store.collection import Collection


def descriptions_of(db: Database, ids: Iterable[int] | None = None) -> dict[int, Description]:
    """Each described charter's letter-forms, with those that the rules imply."""
    return describe(store.states(db, ids), store.rules(db))


def letterforms_by_charter(
    collection: Collection, ids: Iterable[int] | None = None
) -> dict[int, frozenset[str]]:
    """Evidence for dating. Forms go by their ids, so that rewording one leaves models valid."""
    with collection.reading() as db:
        described = descriptions_of(db, ids)
    return {key: frozenset(map(str, one.present)) for key, one in described.items()}
