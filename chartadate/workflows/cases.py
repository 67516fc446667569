"""The thing being dated: one of the collection's charters, or a document from outside."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from chartadate.crowd.guesses import Guess
from chartadate.crowd.roles import Actor, Role
from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import parse_date
from chartadate.dating.records import IMAGE, LANGUAGE, Evidence
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.features.text.phrases import same_text
from chartadate.features.text.stated_year import StatedYear, stated_year
from chartadate.formats.images import ImageError
from chartadate.formats.limits import megabytes
from chartadate.formats.scans import read_scans
from chartadate.store import charters
from chartadate.store.charters import Charter, Page
from chartadate.store.collection import Collection
from chartadate.store.decisions import catalogue_date
from chartadate.store.files import image_path
from chartadate.store.runs import Run
from chartadate.workflows.estimates import (
    Estimate,
    estimate_evidence,
    estimate_of,
    model_of,
    refresh_estimates,
    required_run,
)
from chartadate.workflows.evidence import evidence_of, outside_evidence
from chartadate.workflows.permissions import require
from chartadate.workflows.revealing import note_shown, require_results, sees_results

LONGEST_DOCUMENT = 100_000
MOST_PAGES = 10
LARGEST_UPLOAD = 100_000_000
LOOKALIKES = 8


@dataclass(frozen=True)
class Case:
    collection: Collection
    estimate: Estimate | None  # None until a model is trained
    text: str
    images: Sequence[Path | bytes]
    # The charter itself, or the one that a document from outside proved to be. It is held out.
    charter: Charter | None
    pages: Sequence[Page] = ()
    corrected: bool = False  # the archivist has changed the catalogue's date
    outside: Evidence | None = None

    @property
    def date(self) -> YearRange | None:
        return self.charter.years if self.charter else None

    @property
    def held_out(self) -> int | None:
        return self.charter.id if self.charter else None

    @cached_property
    def stated(self) -> StatedYear | None:
        return stated_year(self.text)

    @cached_property
    def evidence(self) -> Evidence:
        if self.outside or not (self.charter and self.estimate):
            return self.outside or Evidence()
        found = evidence_of(self.collection, [self.charter.id], self.estimate.run.recipe)
        return found[self.charter.id]


def open_charter(collection: Collection, actor: Actor, reference: str) -> Case:
    require_results(collection, actor)
    with collection.reading() as db:
        charter = charters.find_charter(db, reference)
        if charter is None:
            raise ChartadateError(f"The collection has no charter with the id '{reference[:100]}'.")
        text = charters.texts_of(db, [charter.id])[charter.id]
        pages = charters.pages_of(db, [charter.id]).get(charter.id, [])
        corrected = catalogue_date(db, charter.id)[1] != charter.years
    note_shown(collection, actor, [charter.id])
    # The reasons for doubt are read from the stored estimate, which must match the one shown.
    refresh_estimates(collection, [charter.id])
    images = [image_path(collection, page.image_hash) for page in pages]
    estimate = estimate_of(collection, charter.id)
    return Case(collection, estimate, text, images, charter, pages, corrected)


def catalogue_entry(collection: Collection, actor: Actor, charter: Charter) -> dict[str, str]:
    """What the imported catalogue says of a charter, by heading."""
    require_results(collection, actor)
    with collection.reading() as db:
        date, _ = catalogue_date(db, charter.id)
        others = charters.metadata_of(db, [charter.id]).get(charter.id, {})
    named = {"Date": date, "Language": charter.language, "Place": charter.place}
    entry = {**named, "Hand": charter.hand, "Group": charter.group, **others}
    return {heading: value for heading, value in entry.items() if value}


def date_document(
    collection: Collection,
    actor: Actor,
    text: str = "",
    files: Sequence[tuple[str, bytes]] = (),
    guess: str = "",
) -> Case:
    """Date a text, named image files, a guess or any mix of them. The collection keeps none."""
    with collection.reading() as db:
        require(db, actor, Role.VOLUNTEER)
    if len(text) > LONGEST_DOCUMENT:
        raise ChartadateError(f"Please shorten the text to {LONGEST_DOCUMENT:,} characters.")
    years = parse_date(guess)
    if not (text.strip() or files or years):
        raise ChartadateError("Please give an image, a text or a guess.")
    run = required_run(collection)
    images = _pages_of(files)
    evidence = outside_evidence(text, images, run.recipe)

    # A model that learned from this very charter would hand back its date, not estimate it.
    charter = _recognise(collection, run, text, evidence)
    if charter and not sees_results(collection, actor):
        raise NotAllowedError(
            "This looks like one of the collection's own charters, whose dates are hidden so "
            "that guesses stay blind. You will see its estimate when you transcribe it at the desk."
        )
    if charter:
        note_shown(collection, actor, [charter.id])
    guesses = [Guess(years)] if years else []
    estimate = estimate_evidence(collection, evidence, guesses, charter.id if charter else None)
    return Case(collection, estimate, text, images, charter, outside=evidence)


def _pages_of(files: Sequence[tuple[str, bytes]]) -> list[bytes]:
    if sum(len(content) for _, content in files) > LARGEST_UPLOAD:
        raise ChartadateError(f"Please keep the images to {megabytes(LARGEST_UPLOAD)} in all.")
    pages: list[bytes] = []
    for name, content in files:
        try:
            pages += [scan.content for scan in islice(read_scans(content), MOST_PAGES + 1)]
        except ImageError as error:
            raise ChartadateError(f"{name} {error}.") from error
        if len(pages) > MOST_PAGES:
            raise ChartadateError(f"Please give at most {MOST_PAGES} pages of one document.")
    return pages


def _recognise(collection: Collection, run: Run, text: str, evidence: Evidence) -> Charter | None:
    """The charter that the model learned from which has this text or one of these pages."""
    key = _with_text(collection, run, text, evidence) if evidence.text else None
    if key is None and evidence.pages:
        key = _with_page(collection, run, evidence)
    with collection.reading() as db:
        return None if key is None else charters.get_charter(db, key)


def _lookalikes(collection: Collection, run: Run, evidence: Evidence, kind: str) -> list[int]:
    from chartadate.dating.explanation import similar

    return [key for key, _ in similar(model_of(collection, run), evidence, kind, LOOKALIKES)]


def _with_text(collection: Collection, run: Run, text: str, evidence: Evidence) -> int | None:
    keys = _lookalikes(collection, run, evidence, LANGUAGE)
    with collection.reading() as db:
        texts = charters.texts_of(db, keys)
    index = same_text(text, [texts[key] for key in keys])
    return None if index is None else keys[index]


def _with_page(collection: Collection, run: Run, evidence: Evidence) -> int | None:
    from chartadate.features.image.duplicates import duplicate_pairs

    known = evidence_of(collection, _lookalikes(collection, run, evidence, IMAGE), run.recipe)
    owners = [key for key, theirs in known.items() for _ in theirs.pages]
    pages = [page for theirs in known.values() for page in theirs.pages]
    for pair in duplicate_pairs([*pages, *evidence.pages]):
        if min(pair) < len(pages) <= max(pair):
            return owners[min(pair)]
    return None
