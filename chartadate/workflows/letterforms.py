"""Describing hands by their letter-forms, and keeping the vocabulary for it."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from sqlite_utils import Database

from chartadate.crowd.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.hands.letterforms import Description, Letterform, Rule, consequences, describe
from chartadate.store import letterforms as store
from chartadate.store.charters import list_charters, touch
from chartadate.store.collection import Collection
from chartadate.store.letterforms import Sighting
from chartadate.workflows.attribution import require_page, tidy_name
from chartadate.workflows.permissions import require

MOST_LETTERFORMS = 2000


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


def record(collection: Collection, actor: Actor, sightings: Sequence[Sighting]) -> None:
    """Note letter-forms as seen, not seen or unknown. The latest word on each counts."""
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        _require_forms(db, {one.letterform_id for one in sightings})
        ids = {one.charter_id for one in sightings}
        if len(list_charters(db, ids)) < len(ids):
            raise ChartadateError("That charter is no longer in the collection.")
        for one in sightings:
            if one.crop:
                require_page(db, one.charter_id, one.crop)
        store.save_sightings(db, sightings, actor.account_id)
        for charter_id in ids:
            touch(db, charter_id)


def tidy_form(letter: str, component: str, feature: str) -> Letterform:
    parts = (unicodedata.normalize("NFC", part) for part in (letter, component, feature))
    form = Letterform(*(tidy_name(part, "Each part of a letter-form") for part in parts))
    if not form.feature:
        raise ChartadateError("A letter-form needs a feature, such as “looped”.")
    return form


def add_letterforms(collection: Collection, actor: Actor, forms: Iterable[Letterform]) -> list[int]:
    """The id of each form, which is added, or brought back from retirement, if need be."""
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        forms = [tidy_form(form.letter, form.component, form.feature) for form in forms]
        retired = store.vocabulary(db, retired=True)
        ids = {form.identity: key for key, form in (retired | store.vocabulary(db)).items()}
        if len(ids.keys() | {form.identity for form in forms}) > MOST_LETTERFORMS:
            raise ChartadateError(f"The vocabulary holds at most {MOST_LETTERFORMS:,} forms.")
        for form in forms:
            key = ids.get(form.identity)
            if key is None:
                ids[form.identity] = store.save_wording(db, None, form, actor.account_id)
            elif key in retired:
                with _touching(db, key):
                    store.save_wording(db, key, retired.pop(key), actor.account_id)
    return [ids[form.identity] for form in forms]


def reword_letterform(collection: Collection, actor: Actor, key: int, form: Letterform) -> None:
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        others = _require_forms(db, {key}) | store.vocabulary(db, retired=True)
        del others[key]
        form = tidy_form(form.letter, form.component, form.feature)
        if form.identity in {other.identity for other in others.values()}:
            raise ChartadateError(f"The vocabulary already has “{form}”.")
        store.save_wording(db, key, form, actor.account_id)


def retire_letterform(collection: Collection, actor: Actor, key: int) -> None:
    """Take a form out of use. Its sightings are kept, and count again if it is added again."""
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        form = _require_forms(db, {key})[key]
        with _touching(db, key):
            store.save_wording(db, key, form, actor.account_id, retired=True)


def set_rule(collection: Collection, actor: Actor, rule: Rule, holds: bool = True) -> None:
    """Add or withdraw the rule that a hand with the first form also has the second."""
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        _require_forms(db, set(rule))
        if rule[0] == rule[1]:
            raise ChartadateError("A rule needs two different letter-forms.")
        if (rule in store.rules(db)) != holds:
            with _touching(db, rule[0]):
                store.save_rule(db, rule, holds, actor.account_id)


@contextmanager
def _touching(db: Database, key: int) -> Iterator[None]:
    """Mark as changed every charter that has this form before or after the block."""
    before = _charters_with(db, key)
    yield
    for charter_id in before | _charters_with(db, key):
        touch(db, charter_id)


def _charters_with(db: Database, key: int) -> set[int]:
    implying = [form for form, follows in consequences(store.rules(db)).items() if key in follows]
    return store.charters_showing(db, [key, *implying])


def _require_forms(db: Database, keys: set[int]) -> dict[int, Letterform]:
    vocabulary = store.vocabulary(db)
    if not keys <= vocabulary.keys():
        raise ChartadateError("That letter-form is no longer in the vocabulary.")
    return vocabulary
