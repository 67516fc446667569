"""Finding charters, and following a word through time."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from chartadate.access.roles import Actor, Role
from chartadate.batches import slices
from chartadate.dates.ranges import YearEstimate
from chartadate.errors import ChartadateError
from chartadate.formats.tables.table import Table
from chartadate.progress import Progress, silent
from chartadate.store import charters
from chartadate.store.archive import listing, search
from chartadate.store.archive.decisions import Decision, catalogue_date, settling_decisions
from chartadate.store.archive.listing import CharterFilter, ListOrder
from chartadate.store.charters import Charter
from chartadate.store.collection import Collection
from chartadate.store.dating.estimates import estimated_years
from chartadate.store.settings import Setting
from chartadate.text.phrases import LONGEST_QUERY, Term, excerpt, find_terms
from chartadate.text.spelling import level, levelled
from chartadate.text.words import written_words
from chartadate.workflows.archive.decisions import summaries
from chartadate.workflows.permissions import (
    RESULTS,
    admit,
    allows,
    note_shown,
    reading_as,
    writing_as,
)

# Small enough that an autosave never waits long for the index.
INDEX_BATCH = 60
EXCERPT_LENGTH = 200
# Of the catalogue's other columns, those that others than archivists may see and search.
PUBLIC_COLUMNS: Setting[list[str]] = Setting("public_columns", [])

# Threads that all wait for the index take turns, so that no batch is worked out twice.
_indexing = threading.RLock()


@dataclass(frozen=True)
class Listed:
    """One row of the Collection page."""

    charter: charters.Charter
    estimate: YearEstimate | None
    decisions: Sequence[Decision]
    excerpt: Sequence[tuple[str, bool]]
    page: charters.Page | None


@dataclass(frozen=True)
class Search(CharterFilter):
    terms: Sequence[Term] = ()
    exact: bool = False


def update_index(collection: Collection, progress: Progress = silent) -> None:
    """Index whatever has changed. It costs one query when nothing has, and is safe at any time."""
    backlog = list(collection.read(search.backlog).values())
    for batch in slices(len(backlog), INDEX_BATCH):
        progress(batch.start / len(backlog), "Preparing the search")
        notes = [note for notes in backlog[batch] for note in notes]
        with _indexing:
            _index(collection, notes)


def _index(collection: Collection, notes: list[int]) -> None:
    with collection.reading() as db:
        rows = search.searchable(db, search.still_noted(db, notes), PUBLIC_COLUMNS.read(db))
    written = {key: (key, _spaced(a), _spaced(b), _spaced(c)) for key, a, b, c in rows}
    new = {key: _levelled(row) for key, row in written.items()}
    if written:
        with collection.writing() as db:
            # Another process may have indexed a newer text in the meantime.
            waiting = sorted(search.still_noted(db, notes) & written.keys())
            old = map(_levelled, search.indexed_words(db, waiting))
            search.write_index(db, [written[k] for k in waiting], old, [new[k] for k in waiting])
            search.clear_notes(db, notes)


def _spaced(text: str) -> str:
    return f" {' '.join(written_words(text))} "


def _levelled(row: search.IndexRow) -> search.IndexRow:
    return row[0], level(row[1].split()), level(row[2].split()), level(row[3].split())


def _phrase(term: Term, exact: bool) -> search.Phrase:
    last = term.words[-1]
    # The rest of a word can change how it begins, as gracia does to grac-.
    stable = all(levelled(last + rest).startswith(levelled(last)) for rest in ("e", "h", "a", "ia"))
    words = " ".join(term.words), level(term.words)
    return search.Phrase(*words, term.unfinished, exact, term.unfinished and not stable)


def places_like(collection: Collection, typed: str) -> list[str] | None:
    """The collection's places whose names hold these words, however spelt; None for any place."""
    words = written_words(typed)
    if not words:
        return None
    places = collection.read(charters.places)
    written, alike = " ".join(words), level(words)
    names = ((place, written_words(place)) for place in places)
    return [place for place, name in names if written in " ".join(name) or alike in level(name)]


def find_charters(
    collection: Collection,
    actor: Actor,
    selection: Search,
    order: ListOrder = ListOrder.CATALOGUE,
    progress: Progress = silent,
) -> list[int]:
    """The ids of all charters that meet the selection."""
    admit(collection, actor, RESULTS)
    if selection.terms:
        update_index(collection, progress)
    phrases = [_phrase(term, selection.exact) for term in selection.terms]
    with collection.reading() as db:
        columns = search.ALL_WORDS if allows(db, actor, Role.ARCHIVIST) else search.PUBLIC_WORDS
        return listing.select_charters(db, phrases, columns, selection, order)


def list_found(
    collection: Collection, actor: Actor, ids: Sequence[int], selection: Search | None = None
) -> list[Listed]:
    """These charters' rows. With a selection, each has an excerpt with what was found marked."""
    note_shown(collection, actor, ids)
    with collection.reading() as db:
        found = {charter.id: charter for charter in charters.list_charters(db, ids)}
        estimates = estimated_years(db, ids)
        decisions = settling_decisions(db, ids)
        texts = charters.texts_of(db, ids) if selection else {}
        pages = charters.pages_of(db, ids) if selection else {}

    def opening(text: str) -> list[tuple[str, bool]]:
        marks = find_terms(text, selection.terms, selection.exact) if selection else []
        return excerpt(text, marks, EXCERPT_LENGTH)

    return [
        Listed(
            found[key],
            estimates.get(key),
            decisions.get(key, []),
            opening(texts[key]) if key in texts else [],
            pages[key][0] if key in pages else None,
        )
        for key in ids
        if key in found
    ]


def found_table(collection: Collection, actor: Actor, ids: Sequence[int]) -> Table:
    """A search's whole result, for a spreadsheet."""
    columns = ["id", "date", "estimate", "low90", "high90", "language", "place", "tradition"]
    rows = [
        [
            row.charter.reference,
            row.charter.date,
            *((e.year, e.low, e.high) if (e := row.estimate) else [None] * 3),
            row.charter.language,
            row.charter.place,
            row.charter.tradition,
            "; ".join(summaries(row.charter, row.decisions)),
        ]
        for row in list_found(collection, actor, ids)
    ]
    return Table([*columns, "decisions"], rows)


def phrase_use(
    collection: Collection,
    actor: Actor,
    phrase: str,
    exact: bool,
    leave_out: int | None = None,
    progress: Progress = silent,
) -> list[tuple[int, int, int]]:
    """For each year: the dated originals with a text, and how many of them use the phrase.

    The charter in question is left out, or its own date would seem to bear itself out.
    """
    admit(collection, actor, RESULTS)
    words = tuple(written_words(phrase))
    if not words or len(phrase) > LONGEST_QUERY:
        raise ChartadateError(
            f"Please choose a word, or a phrase of up to {LONGEST_QUERY} letters."
        )
    update_index(collection, progress)
    term = Term(words, phrase.rstrip().endswith("*"))
    return collection.read(search.use_by_year, _phrase(term, exact), leave_out)


def catalogue_entry(collection: Collection, actor: Actor, charter: Charter) -> dict[str, str]:
    """What the imported catalogue says of a charter, by heading, as far as this person may see."""
    with reading_as(collection, actor, RESULTS) as db:
        public, archivist = PUBLIC_COLUMNS.read(db), allows(db, actor, Role.ARCHIVIST)
        date, _ = catalogue_date(db, charter.id)
        others = charters.metadata_of(db, [charter.id]).get(charter.id, {})
    others = {
        name if name in public else f"{name} (private)": value
        for name, value in others.items()
        if archivist or name in public
    }
    named = {"Date": date, "Language": charter.language, "Place": charter.place}
    entry = {**named, "Hand": charter.hand, "Group": charter.group, **others}
    return {heading: value for heading, value in entry.items() if value}


def other_columns(collection: Collection, actor: Actor) -> dict[str, bool]:
    """The catalogue's other columns, and whether each is public."""
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        public = PUBLIC_COLUMNS.read(db)
        return {name: name in public for name in charters.metadata_names(db)}


def set_column_public(collection: Collection, actor: Actor, name: str, public: bool) -> None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        others = [each for each in PUBLIC_COLUMNS.read(db) if each != name]
        PUBLIC_COLUMNS.write(db, others + [name] * public)
        search.note_column(db, name)
