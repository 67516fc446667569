"""Letter-forms and their vocabulary, from and to spreadsheets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.batches import batched
from chartadate.errors import ChartadateError
from chartadate.formats.records import Problem
from chartadate.formats.tables import letterforms
from chartadate.formats.tables.letterforms import LetterformRow
from chartadate.formats.tables.table import Table
from chartadate.hands.letterforms import Letterform, Seen
from chartadate.hands.samples import Crop
from chartadate.store.charters import image_hashes, pages_of, references
from chartadate.store.collection import Collection
from chartadate.store.hands import letterforms as store
from chartadate.store.hands.letterforms import Sighting
from chartadate.workflows.hands.attribution import known_hands
from chartadate.workflows.hands.letterforms import add_letterforms, record, set_rule, tidy_form
from chartadate.workflows.hands.specimens import page_with
from chartadate.workflows.permissions import reading_as

SIGHTINGS_AT_ONCE = 1000


@dataclass(frozen=True)
class LetterformReport:
    changed: int
    unchanged: int
    charters: int
    new_forms: list[Letterform]
    new_rules: int
    problems: list[Problem]


def import_letterforms(
    collection: Collection, actor: Actor, path: Path, file: str = ""
) -> LetterformReport:
    """Add what the file says. What it leaves out stays, and a repeat changes nothing."""
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        vocabulary, rules = store.vocabulary(db), set(store.rules(db))
        current = {(one.charter_id, one.letterform_id): one for one in store.sightings(db)}
        charters, images = _charters_by_name(db), image_hashes(db)
    file = file or path.name
    readings = letterforms.read_letterforms(path, file)
    tidy = _speller(
        {one.form for one in readings if isinstance(one, LetterformRow)}, vocabulary.values()
    )
    identity = cache(lambda form: tidy(form).identity)
    problems: list[Problem] = []
    forms: dict[str, Letterform] = {}
    wanted_rules: list[tuple[str, str]] = []
    stated: dict[tuple[int, str], tuple[LetterformRow, Crop | None]] = {}
    for entry in readings:
        if isinstance(entry, Problem):
            problems.append(entry)
            continue
        try:
            key, implied = identity(entry.form), [identity(form) for form in entry.implies]
            for charter_id in _charters_meant(entry, charters):
                crop = _crop(entry, images.get(charter_id, []))
                earlier, earlier_crop = stated.get((charter_id, key), (entry, None))
                if earlier.seen != entry.seen:
                    raise ChartadateError(f"Row {earlier.row} says otherwise of “{entry.form}”.")
                stated[charter_id, key] = earlier, crop or earlier_crop
        except ChartadateError as error:
            problems.append(Problem(file, entry.row, entry.charter[:100], str(error)))
            continue
        forms[key] = tidy(entry.form)
        for form in entry.implies:
            forms.setdefault(identity(form), tidy(form))
        wanted_rules += [(key, other) for other in implied if other != key]

    ids = dict(zip(forms, add_letterforms(collection, actor, forms.values()), strict=True))
    new_rules = {(ids[one], ids[other]) for one, other in wanted_rules} - rules
    for rule in sorted(new_rules):
        set_rule(collection, actor, rule)
    changes = []
    for (charter_id, key), (entry, crop) in stated.items():
        old = current.get((charter_id, ids[key])) or Sighting(charter_id, ids[key], Seen.NO)
        if (new := Sighting(charter_id, ids[key], entry.seen, crop or old.crop)) != old:
            changes.append(new)
    for batch in batched(changes, SIGHTINGS_AT_ONCE):
        record(collection, actor, batch)
    return LetterformReport(
        len(changes),
        len(stated) - len(changes),
        len({charter_id for charter_id, _ in stated}),
        [form for key, form in forms.items() if ids[key] not in vocabulary],
        len(new_rules),
        list(dict.fromkeys(problems)),
    )


def _speller(
    written: set[Letterform], vocabulary: Iterable[Letterform]
) -> Callable[[Letterform], Letterform]:
    """Tidies a form. In a file that has no minuscule at all, "A" is the vocabulary's "a"."""
    known = {form.identity: form for form in vocabulary}
    all_capitals = not any(len(form.letter) == 1 and form.letter.islower() for form in written)

    @cache
    def spell(form: Letterform) -> Letterform:
        form = tidy_form(*astuple(form))
        if all_capitals and form.identity not in known:
            return known.get(form.identity.casefold(), form)
        return form

    return spell


def _charters_by_name(db: Connection) -> dict[str, list[int]]:
    """Charters by their id, by the name of their hand, or by their id in another letter case."""
    ids = references(db)
    folded = defaultdict(list)
    for key, reference in ids.items():
        folded[reference.casefold()].append(key)
    hands = defaultdict(list)
    for sample, name in known_hands(db).names.items():
        if not sample.region_id:
            hands[name].append(sample.charter_id)
    unique = {name: keys for name, keys in folded.items() if len(keys) == 1}
    return unique | hands | {reference: [key] for key, reference in ids.items()}


def _charters_meant(entry: LetterformRow, charters: dict[str, list[int]]) -> list[int]:
    if not entry.charter:
        return []
    if found := charters.get(entry.charter) or charters.get(entry.charter.casefold()):
        return found
    raise ChartadateError("No charter has this id, and no hand this name.")


def _crop(entry: LetterformRow, images: list[str]) -> Crop | None:
    if entry.box is None or entry.seen != Seen.YES:
        return None
    if not 1 <= entry.page <= len(images):
        raise ChartadateError(f"The charter has no photograph of page {entry.page}.")
    return Crop(images[entry.page - 1], entry.box)


def sighting_table(collection: Collection) -> Table:
    """What people recorded, without what the rules imply."""
    with collection.reading() as db:
        vocabulary, names, sightings = store.vocabulary(db), references(db), store.sightings(db)
        pages = pages_of(db, {one.charter_id for one in sightings if one.crop})
    order = {key: position for position, key in enumerate(vocabulary)}
    wordings = {key: astuple(form) for key, form in vocabulary.items()}

    def rows() -> Iterator[list[object]]:
        for one in sorted(sightings, key=lambda one: (one.charter_id, order[one.letterform_id])):
            page = one.crop and page_with(pages.get(one.charter_id, ()), one.crop)
            crop = (page.position, *one.crop.box) if one.crop and page else (None,) * 5
            yield [names[one.charter_id], *wordings[one.letterform_id], one.seen.value, *crop]

    return Table(letterforms.SIGHTING_COLUMNS, rows())


def vocabulary_table(collection: Collection) -> Table:
    with collection.reading() as db:
        vocabulary, rules = store.vocabulary(db), store.rules(db)
    implies = defaultdict(list)
    for premise, consequence in rules:
        implies[premise].append(str(vocabulary[consequence]))
    rows = [[*astuple(form), " | ".join(implies[key])] for key, form in vocabulary.items()]
    return Table(letterforms.VOCABULARY_COLUMNS, rows)
