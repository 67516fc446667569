"""Finding charters, and following a word through time."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from chartadate.crowd.roles import Actor
from chartadate.errors import ChartadateError
from chartadate.features.text.phrases import LONGEST_QUERY, Term, excerpt, find_terms
from chartadate.features.text.spelling import level, written_words
from chartadate.formats.tables import Table
from chartadate.progress import Progress, silent
from chartadate.store import charters, listing, search
from chartadate.store.collection import Collection
from chartadate.store.decisions import Decision, settling_decisions
from chartadate.store.listing import Order, Selection
from chartadate.store.outliers import Opinion
from chartadate.workflows.decisions import summary
from chartadate.workflows.revealing import note_shown, require_results

# Small enough that an autosave never waits long for the index.
INDEX_BATCH = 60
EXCERPT_LENGTH = 200

# Threads that all wait for the index take turns, so that no batch is worked out twice.
_indexing = threading.RLock()


@dataclass(frozen=True)
class Listed:
    """One row of the Collection page."""

    charter: charters.Charter
    estimate: Opinion | None
    decisions: Sequence[Decision]
    excerpt: Sequence[tuple[str, bool]]
    page: charters.Page | None


def update_index(collection: Collection, progress: Progress = silent) -> None:
    """Index whatever has changed. It costs one query when nothing has, and is safe at any time."""
    with collection.reading() as db:
        backlog = list(search.backlog(db).values())
    for start in range(0, len(backlog), INDEX_BATCH):
        progress(start / len(backlog), "Preparing the search")
        notes = [note for notes in backlog[start : start + INDEX_BATCH] for note in notes]
        with _indexing:
            _index(collection, notes)


def _index(collection: Collection, notes: list[int]) -> None:
    with collection.reading() as db:
        entries = search.read_entries(db, search.still_noted(db, notes))
    if entries:
        with collection.writing() as db:
            # Another process may have indexed a newer text in the meantime.
            waiting = search.still_noted(db, notes)
            search.write_entries(db, [e for e in entries if e.charter_id in waiting], notes)


def places_like(collection: Collection, typed: str) -> list[str] | None:
    """The collection's places whose names hold these words, however spelt; None for any place."""
    words = written_words(typed)
    if not words:
        return None
    with collection.reading() as db:
        places = charters.places(db)
    written, levelled = " ".join(words), level(words)
    names = ((place, written_words(place)) for place in places)
    return [place for place, name in names if written in " ".join(name) or levelled in level(name)]


def find_charters(
    collection: Collection,
    actor: Actor,
    selection: Selection,
    order: Order = Order.CATALOGUE,
    progress: Progress = silent,
) -> list[int]:
    """The ids of all charters that meet the selection."""
    require_results(collection, actor)
    if selection.terms:
        update_index(collection, progress)
    with collection.reading() as db:
        return listing.select_charters(db, selection, order)


def list_found(
    collection: Collection, actor: Actor, ids: Sequence[int], selection: Selection | None = None
) -> list[Listed]:
    """These charters' rows. With a selection, each has an excerpt with what was found marked."""
    note_shown(collection, actor, ids)
    with collection.reading() as db:
        found = {charter.id: charter for charter in charters.list_charters(db, ids)}
        estimates = listing.estimated_years(db, ids)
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
            *((row.estimate.year, *row.estimate.years.ends) if row.estimate else [None] * 3),
            row.charter.language,
            row.charter.place,
            row.charter.tradition,
            "; ".join(map(summary, row.decisions)),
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
    require_results(collection, actor)
    words = tuple(written_words(phrase))
    if not words or len(phrase) > LONGEST_QUERY:
        raise ChartadateError(
            f"Please choose a word, or a phrase of up to {LONGEST_QUERY} letters."
        )
    update_index(collection, progress)
    with collection.reading() as db:
        return search.use_by_year(db, Term(words, phrase.rstrip().endswith("*")), exact, leave_out)
