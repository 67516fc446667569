"""Letter-forms and their vocabulary, from and to spreadsheets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.batches import batched
from chartadate.errors import ChartadateError
from chartadate.formats.records import Problem
from chartadate.formats.tables import letterforms
from chartadate.formats.tables.letterforms import LetterformRow
from chartadate.formats.tables.table import Table
from chartadate.hands.letterforms import Letterform, Seen, consequences
from chartadate.hands.samples import Crop
from chartadate.store.charters import image_hashes, pages_of, references
from chartadate.store.collection import Collection
from chartadate.store.hands import letterforms as store
from chartadate.store.hands.letterforms import Sighting
from chartadate.workflows.hands.attribution import known_hands
from chartadate.workflows.hands.letterforms import (
    add_letterforms,
    record,
    record_rest_absent,
    set_rule,
    tidy_form,
)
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
    retired: list[str]  # forms and rules of the file that were taken out of use here, and stay so
    problems: list[Problem]


Answers = dict[tuple[int, str], tuple[LetterformRow, Crop | None]]  # by charter and form


def import_letterforms(
    collection: Collection, actor: Actor, path: Path, file: str = "", complete: bool = False
) -> LetterformReport:
    """Add what the file says. What it leaves out stays, and a repeat changes nothing.

    If it is `complete`, its charters lack those of its forms of which nothing else is known.
    """
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        vocabulary, retired = store.vocabulary(db), store.vocabulary(db, retired=True)
        rules, withdrawn = set(store.rules(db)), store.withdrawn_rules(db)
        current = {(one.charter_id, one.letterform_id): one for one in store.sightings(db)}
        charters, images, wordings = _charters_by_name(db), image_hashes(db), store.wordings(db)
    # An older file may know a form by an earlier wording.
    latest = retired | vocabulary
    known = {form.identity: latest[key] for key, form in [*wordings, *latest.items()]}
    file = file or path.name
    readings = letterforms.read_letterforms(path, file)
    tidy = _speller({one.form for one in readings if isinstance(one, LetterformRow)}, known)
    identity = cache(lambda form: tidy(form).identity)
    problems = [one for one in readings if isinstance(one, Problem)]
    forms: dict[str, Letterform] = {}
    wanted_rules: set[tuple[str, str]] = set()
    stated: Answers = {}
    entries = (one for one in readings if isinstance(one, LetterformRow))
    for number, group in groupby(entries, lambda one: one.row):
        row = list(group)
        try:
            named = {identity(f): tidy(f) for one in row for f in (one.form, *one.implies)}
            stated |= _answers_of(row, stated, identity, charters, images)
        except ChartadateError as error:
            problems.append(Problem(file, number, row[0].charter[:100], str(error)))
            continue
        forms |= {key: form for key, form in named.items() if key not in forms}
        wanted_rules |= {(identity(one.form), identity(f)) for one in row for f in one.implies}

    unused = [str(forms.pop(form.identity)) for form in retired.values() if form.identity in forms]
    ids = dict(zip(forms, add_letterforms(collection, actor, forms.values()), strict=True))
    names = {ids[key]: form for key, form in forms.items()}
    new_rules = {(ids[a], ids[b]) for a, b in wanted_rules if a != b and a in ids and b in ids}
    unused += [f"{names[a]} → {names[b]}" for a, b in sorted(new_rules & withdrawn)]
    new_rules -= rules | withdrawn
    for rule in sorted(new_rules):
        set_rule(collection, actor, rule)
    answers, changes = {}, []
    for (charter_id, key), (entry, crop) in stated.items():
        if key in ids:
            old = current.get((charter_id, ids[key]))
            crop = crop or (old.crop if old and entry.seen is Seen.YES else None)
            answers[charter_id, ids[key]] = new = Sighting(charter_id, ids[key], entry.seen, crop)
            changes += [new] * (new != old)
    unchanged, described = len(answers) - len(changes), {charter_id for charter_id, _ in answers}
    for batch in batched(changes, SIGHTINGS_AT_ONCE):
        record(collection, actor, batch)
    changed = len(changes)
    if complete:
        follows = consequences(rules | new_rules)
        every = set(names).union(*(follows.get(key, ()) for key in names))
        changed += record_rest_absent(collection, actor, described, every)
    new_forms = [form for key, form in names.items() if key not in vocabulary]
    problems = sorted(dict.fromkeys(problems), key=lambda one: one.row or 0)
    return LetterformReport(
        changed, unchanged, len(described), new_forms, len(new_rules), unused, problems
    )


def _answers_of(
    row: Iterable[LetterformRow],
    stated: Answers,
    identity: Callable[[Letterform], str],
    charters: dict[str, list[int]],
    images: Mapping[int, list[str]],
) -> Answers:
    """All that one row says, unless any of it is wrong."""
    answers: Answers = {}
    for entry in row:
        for charter_id in _charters_meant(entry, charters):
            key = charter_id, identity(entry.form)
            earlier, earlier_crop = answers.get(key) or stated.get(key) or (entry, None)
            if earlier.seen != entry.seen:
                raise ChartadateError(f"Row {earlier.row} says otherwise of “{entry.form}”.")
            crop = _crop(entry, images.get(charter_id, []))
            answers[key] = earlier, crop or earlier_crop
    return answers


def _speller(
    written: set[Letterform], known: Mapping[str, Letterform]
) -> Callable[[Letterform], Letterform]:
    """Gives a form as the vocabulary has it. In a file with no minuscule at all, "A" is "a"."""
    all_capitals = not any(len(form.letter) == 1 and form.letter.islower() for form in written)

    @cache
    def spell(form: Letterform) -> Letterform:
        form = tidy_form(*astuple(form))
        if all_capitals and form.identity not in known:
            return known.get(form.identity.casefold(), form)
        return known.get(form.identity, form)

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
            yield [names[one.charter_id], *wordings[one.letterform_id], str(one.seen), *crop]

    return Table(letterforms.SIGHTING_COLUMNS, rows())


def vocabulary_table(collection: Collection) -> Table:
    with collection.reading() as db:
        vocabulary, rules = store.vocabulary(db), store.rules(db)
    implies = defaultdict(list)
    for premise, consequence in rules:
        implies[premise].append(str(vocabulary[consequence]))
    rows = [[*astuple(form), " | ".join(implies[key])] for key, form in vocabulary.items()]
    return Table(letterforms.VOCABULARY_COLUMNS, rows)
