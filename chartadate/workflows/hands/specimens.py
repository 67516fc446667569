"""A sample of writing with all that is needed to show it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from sqlite3 import Connection

from chartadate.hands.index import HandIndex
from chartadate.hands.samples import WHOLE_PAGE, Box, Crop, Sample
from chartadate.store.charters import Charter, Page, list_charters, pages_of
from chartadate.store.collection import Collection
from chartadate.store.hands import attribution as store


@dataclass(frozen=True)
class Specimen:
    """A sample with all that is needed to show it. A whole charter is shown by one page."""

    sample: Sample
    charter: Charter
    page: Page
    box: Box
    title: str
    # Both are known once the sample has been measured.
    centre: tuple[float, float] | None = None  # of the writing, as shares of the page
    minim_height: float = 0  # in the photograph's pixels

    @property
    def crop(self) -> Crop:
        return Crop(self.page.image_hash, self.box)

    def detail(self, width: float, height: float) -> Box:
        """The part around the centre that is at most so many of the photograph's pixels."""
        left, top, all_wide, all_high = self.box
        x, y = self.centre or (left + all_wide / 2, top + all_high / 2)
        wide, high = (
            min(width / self.page.width, all_wide),
            min(height / self.page.height, all_high),
        )
        x = max(min(x - wide / 2, left + all_wide - wide), left)
        y = max(min(y - high / 2, top + all_high - high), top)
        return x, y, wide, high


def specimens(db: Connection, samples: Iterable[Sample]) -> dict[Sample, Specimen]:
    """Those of the samples that still exist and have a photograph, in the order given."""
    samples = list(samples)
    ids = {sample.charter_id for sample in samples}
    charters = {charter.id: charter for charter in list_charters(db, ids)}
    pages, regions = pages_of(db, charters), store.regions(db, ids)
    numbers = store.region_numbers(db, ids)
    found = {}
    for sample in samples:
        own = pages.get(sample.charter_id, [])
        if own and not sample.region_id:
            charter = charters[sample.charter_id]
            found[sample] = Specimen(sample, charter, own[0], WHOLE_PAGE, charter.reference)
        elif (crop := regions.get(sample)) and (page := page_with(own, crop)):
            charter = charters[sample.charter_id]
            title = f"{charter.reference}, region {numbers[sample]}"
            found[sample] = Specimen(sample, charter, page, crop.box, title)
    return found


def page_with(pages: Iterable[Page], crop: Crop) -> Page | None:
    return next((page for page in pages if page.image_hash == crop.image_hash), None)


def located_specimens(
    collection: Collection, index: HandIndex | None, samples: Iterable[Sample]
) -> list[Specimen]:
    """The specimens, each whole charter shown by the writing on its first legible page."""
    with collection.reading() as db:
        found = specimens(db, samples)
        pages = pages_of(db, {sample.charter_id for sample in found})
    for sample, whole in found.items():
        if index and not sample.region_id and sample.charter_id in index.rows:
            row = index.rows[sample.charter_id]
            (x, y, share), crop = index.places[row].tolist(), Crop(index.images[row])
            if page := page_with(pages[sample.charter_id], crop):
                height = share * page.height
                found[sample] = replace(whole, page=page, centre=(x, y), minim_height=height)
    return list(found.values())


def charters_by_id(collection: Collection, ids: Iterable[int]) -> dict[int, Charter]:
    return {charter.id: charter for charter in collection.read(list_charters, ids)}


def pages_of_charter(collection: Collection, charter_id: int) -> list[Page]:
    return collection.read(pages_of, [charter_id]).get(charter_id, [])
