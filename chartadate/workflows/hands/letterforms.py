"""Describing hands by their letter-forms, keeping the vocabulary, and counting the forms."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.batches import batched
from chartadate.dating.evidence import ABSENT
from chartadate.errors import ChartadateError
from chartadate.hands import letterforms
from chartadate.hands.letterforms import Description, Letterform, Rule, Seen, Tally
from chartadate.hands.samples import Box, Sample
from chartadate.store.charters import (
    Charter,
    Page,
    list_charters,
    pages_of,
    photographed,
    references,
    touch,
)
from chartadate.store.collection import Collection
from chartadate.store.hands import letterforms as store
from chartadate.store.hands.letterforms import Sighting
from chartadate.workflows.hands.attribution import known_hands, require_page, tidy_name, written_in
from chartadate.workflows.hands.specimens import page_with
from chartadate.workflows.permissions import admit, writing_as

MOST_LETTERFORMS = 2000
CHARTERS_AT_ONCE = 20
NO_PLACE = "No place given"


def descriptions_of(db: Connection, ids: Iterable[int] | None = None) -> dict[int, Description]:
    """Each described charter's letter-forms, with those that the rules imply."""
    return letterforms.describe(store.states(db, ids), store.rules(db))


def letterforms_by_charter(
    collection: Collection, ids: Iterable[int] | None = None
) -> dict[int, frozenset[str]]:
    """Evidence for dating: a token for each form that is present, and another for each absent.

    Forms go by their ids, so that rewording one leaves models valid.
    """
    return {
        key: frozenset([*map(str, one.present), *(f"{ABSENT}{form}" for form in one.absent)])
        for key, one in collection.read(descriptions_of, ids).items()
    }


def record(collection: Collection, actor: Actor, sightings: Sequence[Sighting]) -> None:
    """Note letter-forms as present, absent or unknown, or take that back. The latest counts."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        _record(db, actor, sightings)


def record_rest_absent(
    collection: Collection, actor: Actor, ids: Iterable[int], forms: Iterable[int]
) -> int:
    """Note as absent those of the forms that are neither recorded nor implied. Returns how many."""
    admit(collection, actor, Role.ARCHIVIST)
    count, forms = 0, set(forms)
    for batch in batched(sorted(ids), CHARTERS_AT_ONCE):
        with writing_as(collection, actor, Role.ARCHIVIST) as db:
            states = store.states(db, batch)
            known = {(key, form) for key, form, _ in states}
            for key, one in letterforms.describe(states, store.rules(db)).items():
                known.update((key, form) for form in one.present)
            rest = sorted(set(product(batch, forms)) - known)
            _record(db, actor, [Sighting(key, form, Seen.NO) for key, form in rest])
        count += len(rest)
    return count


def _record(db: Connection, actor: Actor, sightings: Sequence[Sighting]) -> None:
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
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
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
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        others = _require_forms(db, {key}) | store.vocabulary(db, retired=True)
        del others[key]
        form = tidy_form(form.letter, form.component, form.feature)
        if form.identity in {other.identity for other in others.values()}:
            raise ChartadateError(f"The vocabulary already has “{form}”.")
        store.save_wording(db, key, form, actor.account_id)


def retire_letterform(collection: Collection, actor: Actor, key: int) -> None:
    """Take a form out of use. Its sightings are kept, and count again if it is added again."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        form = _require_forms(db, {key})[key]
        with _touching(db, key):
            store.save_wording(db, key, form, actor.account_id, retired=True)


def set_rule(collection: Collection, actor: Actor, rule: Rule, holds: bool = True) -> None:
    """Add or withdraw the rule that a hand with the first form also has the second."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        _require_forms(db, set(rule))
        if rule[0] == rule[1]:
            raise ChartadateError("A rule needs two different letter-forms.")
        if (rule in store.rules(db)) != holds:
            with _touching(db, rule[0]):
                store.save_rule(db, rule, holds, actor.account_id)


@contextmanager
def _touching(db: Connection, key: int) -> Iterator[None]:
    """Mark as changed every charter that has or lacks this form before or after the block."""
    before = _charters_with(db, key)
    yield
    for charter_id in before | _charters_with(db, key):
        touch(db, charter_id)


def _charters_with(db: Connection, key: int) -> set[int]:
    follows = letterforms.consequences(store.rules(db))
    implying = [form for form, implied in follows.items() if key in implied]
    having = store.charters_recorded(db, [key, *implying], Seen.YES)
    return having | store.charters_recorded(db, [key, *follows.get(key, ())], Seen.NO)


def _require_forms(db: Connection, keys: set[int]) -> dict[int, Letterform]:
    vocabulary = store.vocabulary(db)
    if not keys <= vocabulary.keys():
        raise ChartadateError("That letter-form is no longer in the vocabulary.")
    return vocabulary


@dataclass(frozen=True)
class DescribedHands:
    vocabulary: Mapping[int, Letterform]
    descriptions: Mapping[int, Description]
    charters: Mapping[int, Charter]
    hand_names: Mapping[Sample, str]
    rules: list[Rule]
    retired: Mapping[int, Letterform]

    def by_place(self, ids: Iterable[int] | None = None) -> dict[str, list[int]]:
        """The described charters of each place, the best-attested place first."""
        places = defaultdict(list)
        for key in self.charters if ids is None else ids:
            places[self.charters[key].place or NO_PLACE].append(key)
        return dict(sorted(places.items(), key=lambda item: (-len(item[1]), item[0])))

    def count(self, ids: Iterable[int], forms: Iterable[int]) -> dict[int, Tally]:
        return letterforms.tally((self.descriptions[key] for key in ids), forms)

    def by_period(
        self, form: int, years: int, ids: Iterable[int]
    ) -> dict[int, tuple[float, float]]:
        """For each period's first year, the hands that show the form and those that lack it.

        A charter dated to a range is shared among the periods that it spans. Copies and
        forgeries are left out, since their hands are later than their dates.
        """
        periods: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for key in ids:
            charter, description = self.charters[key], self.descriptions[key]
            judged = form in description.present or form in description.absent
            if judged and (dated := written_in(charter)):
                low, high = dated
                for start in range(low // years * years, high + 1, years):
                    overlap = min(high, start + years - 1) - max(low, start) + 1
                    periods[start][form in description.absent] += overlap / (high - low + 1)
        return {start: (showing, lacking) for start, (showing, lacking) in sorted(periods.items())}


def described_hands(collection: Collection) -> DescribedHands:
    with collection.reading() as db:
        descriptions = descriptions_of(db)
        charters = {charter.id: charter for charter in list_charters(db, descriptions)}
        forms, retired = store.vocabulary(db), store.vocabulary(db, retired=True)
        names = known_hands(db).names
        return DescribedHands(forms, descriptions, charters, names, store.rules(db), retired)


def describable(collection: Collection) -> tuple[dict[int, str], dict[int, Letterform]]:
    """The charters' ids, the photographed first, and the vocabulary to describe them by."""
    with collection.reading() as db:
        return photographed(db) | references(db), store.vocabulary(db)


def recorded_for(collection: Collection, charter_id: int) -> tuple[list[Sighting], Description]:
    """What has been recorded of a charter, and all that follows from it."""
    with collection.reading() as db:
        description = descriptions_of(db, [charter_id]).get(charter_id, Description())
        return store.sightings(db, [charter_id]), description


def examples_of(
    collection: Collection, form: int, ids: Iterable[int]
) -> dict[int, tuple[Page, Box]]:
    """Where the form has been marked, by charter."""
    with collection.reading() as db:
        crops = store.examples(db, form, ids)
        pages = pages_of(db, crops)
    found = {key: page_with(pages.get(key, ()), crop) for key, crop in crops.items()}
    return {key: (page, crops[key].box) for key, page in found.items() if page}
