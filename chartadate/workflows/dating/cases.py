"""The thing being dated: one of the collection's charters, or a document from outside."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from chartadate.access.roles import Actor, Role
from chartadate.crowd.guesses import Guess
from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import parse_date
from chartadate.dating.evidence import Evidence
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.formats.images import ImageError
from chartadate.formats.limits import PAGES_OF_A_CHARTER, megabytes
from chartadate.formats.pages import read_pages
from chartadate.store import charters
from chartadate.store.archive.decisions import catalogue_date
from chartadate.store.charters import Charter, Page
from chartadate.store.collection import Collection
from chartadate.store.files import image_path
from chartadate.text.clause.stated_year import StatedYear, stated_year
from chartadate.workflows.dating.estimate_rows import Estimate
from chartadate.workflows.dating.estimates import estimate_of
from chartadate.workflows.dating.evidence import evidence_of, outside_evidence
from chartadate.workflows.dating.models import predict, required_model, twins_of
from chartadate.workflows.permissions import RESULTS, admit, note_shown, sees_results

LONGEST_DOCUMENT = 100_000
MOST_PAGES = 10
LARGEST_UPLOAD = 100_000_000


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
        found = evidence_of(self.collection, [self.charter.id], self.estimate.model.recipe)
        return found[self.charter.id]


def open_charter(collection: Collection, actor: Actor, reference: str) -> Case:
    admit(collection, actor, RESULTS)
    with collection.reading() as db:
        charter = charters.find_charter(db, reference)
        if charter is None:
            raise ChartadateError(f"The collection has no charter with the id '{reference[:100]}'.")
        text = charters.texts_of(db, [charter.id])[charter.id]
        pages = charters.pages_of(db, [charter.id]).get(charter.id, [])
        corrected = catalogue_date(db, charter.id)[1] != charter.years
    note_shown(collection, actor, [charter.id])
    images = [image_path(collection, page.image_hash) for page in pages]
    estimate = estimate_of(collection, charter.id)
    return Case(collection, estimate, text, images, charter, pages, corrected)


def date_document(
    collection: Collection,
    actor: Actor,
    text: str = "",
    files: Sequence[tuple[str, bytes]] = (),
    guess: str = "",
    *,
    limited: bool = True,
) -> Case:
    """Date a text, named image files, a guess or any mix of them. The collection keeps none.

    The portal's documents are `limited` in size, and the command line's are not.
    """
    admit(collection, actor, Role.VOLUNTEER)
    if limited and len(text) > LONGEST_DOCUMENT:
        raise ChartadateError(f"Please shorten the text to {LONGEST_DOCUMENT:,} characters.")
    if limited and sum(len(content) for _, content in files) > LARGEST_UPLOAD:
        raise ChartadateError(f"Please keep the images to {megabytes(LARGEST_UPLOAD)} in all.")
    years = parse_date(guess)
    if not (text.strip() or files or years):
        raise ChartadateError("Please give an image, a text or a guess.")
    model = required_model(collection)
    images = _pages_of(files, MOST_PAGES if limited else PAGES_OF_A_CHARTER)
    evidence = outside_evidence(text, images, model.recipe)

    # A model that learned from this very charter would hand back its date, not estimate it.
    [twins] = twins_of(collection, model, [evidence])
    charter = next(iter(collection.read(charters.list_charters, twins)), None)
    if charter and not sees_results(collection, actor):
        raise NotAllowedError(
            "This looks like one of the collection's own charters, whose dates are hidden so "
            "that guesses stay blind. You will see its estimate when you transcribe it at the desk."
        )
    if charter:
        note_shown(collection, actor, [charter.id])
    [prediction] = predict(collection, model, [evidence], [charter])
    guesses, bound = [Guess(years)] if years else [], charter.bound if charter else None
    estimate = Estimate(model, prediction, guesses, bound)
    return Case(collection, estimate, text, images, charter, outside=evidence)


def _pages_of(files: Sequence[tuple[str, bytes]], most: int) -> list[bytes]:
    pages: list[bytes] = []
    for name, content in files:
        try:
            pages += [page.content for page in islice(read_pages(content), most + 1)]
        except ImageError as error:
            raise ChartadateError(f"{name} {error.fault}.") from error
        if len(pages) > most:
            raise ChartadateError(f"Please give at most {most:,} pages of one document.")
    return pages
