"""Comparing samples of writing, and finding a sample's hand in the whole collection."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from chartadate.access.roles import Actor, Role
from chartadate.arrays import Floats, Grey
from chartadate.errors import ChartadateError
from chartadate.formats.images import ImageError, read_grey
from chartadate.formats.pages import read_pages
from chartadate.formats.tables.table import Table
from chartadate.hands.index import HandIndex
from chartadate.hands.likeness import FEWEST_CHARTERS, Likeness, likeness_of
from chartadate.hands.measures import HandMeasures, stokes_measures
from chartadate.hands.samples import Crop, Sample
from chartadate.image.facts import PageFeatures, legible, locate, page_problem
from chartadate.image.features import LONGEST_SIDE, measure_page
from chartadate.progress import Progress, silent
from chartadate.store.charters import photographed, references
from chartadate.store.collection import Collection
from chartadate.store.hands import attribution as store
from chartadate.vectors import cosine_distances, neighbours
from chartadate.workflows.hands.attribution import known_hands
from chartadate.workflows.hands.index import current_index, legible_pages
from chartadate.workflows.hands.parts import part_features, upright_part
from chartadate.workflows.hands.specimens import Specimen, located_specimens
from chartadate.workflows.permissions import admit

NEIGHBOURS = 10
UPLOADED_PAGES = 10


@dataclass(frozen=True, eq=False)
class Writing:
    """What the default ranking sees. Without a legible page there is no vector."""

    pages: Sequence[PageFeatures]
    vector: Floats | None

    def distance(self, other: "Writing") -> float:
        assert self.vector is not None and other.vector is not None
        return float(cosine_distances(self.vector, other.vector))


@dataclass(frozen=True, eq=False)
class MeasuredSample(Writing):
    specimen: Specimen
    corrected: bool  # whether its minim height was set by hand


class Comparison:
    """The collection's hands as they stand now: its index, and what people have added to it."""

    def __init__(self, collection: Collection, index: HandIndex) -> None:
        self.collection, self.index = collection, index
        self.too_small = len(index.ids) < FEWEST_CHARTERS
        with collection.reading() as db:
            self.known = known_hands(db)
            self.regions, self.photographed = store.regions(db), photographed(db)
            self._heights: dict[Sample, float] = store.notes(db, "minim height")
        drawn = located_specimens(collection, index, self.regions)
        wanted = tuple((one, self._heights.get(one.sample)) for one in drawn)
        self._drawn = _measure_regions(collection, index, wanted)

    def measure(self, samples: Sequence[Sample]) -> list[MeasuredSample]:
        """Those of the samples that still exist, in the order given."""
        shown = located_specimens(self.collection, self.index, samples)
        rows = self.index.rows
        ids = [one.charter_id for one in samples if not one.region_id and one.charter_id in rows]
        pages = legible_pages(self.collection, ids, self.index.corrections) if ids else {}

        def whole(one: Specimen) -> MeasuredSample:
            own = [] if one.sample.region_id else [*pages.get(one.charter.id, {}).values()]
            vector = self.index.vectors[rows[one.charter.id]] if own else None
            if share := self._heights.get(one.sample):
                one = replace(one, minim_height=share * one.page.height)
            return MeasuredSample(own, vector, one, share is not None)

        return [self._drawn.get(one.sample) or whole(one) for one in shown]

    def place(self, pages: Sequence[PageFeatures]) -> Writing:
        """Pages from outside, among the collection's hands."""
        return _place(self.index, pages)

    def likeness(self, one: Writing, other: Writing) -> Likeness:
        return likeness_of(one.pages, other.pages, one.distance(other), len(self.index.ids))

    def find(self, query: Writing, count: int) -> list[MeasuredSample]:
        """The closest samples on other charters, the closest first and one for each charter."""
        if query.vector is None:
            return []
        distances = cosine_distances(query.vector, self.index.vectors)
        rows = distances.argsort(stable=True)[: count + 1]
        found = {Sample(self.index.ids[row]): float(distances[row]) for row in rows}
        found |= {key: query.distance(one) for key, one in self._drawn.items() if one.pages}
        closest: dict[int, Sample] = {}
        for sample in sorted(found, key=found.__getitem__):
            closest.setdefault(sample.charter_id, sample)
        if isinstance(query, MeasuredSample):
            closest.pop(query.specimen.charter.id, None)
        return [one for one in self.measure(list(closest.values())[:count]) if one.pages]

    def paper_measures(self, one: MeasuredSample) -> HandMeasures:
        """The paper's five measures of the page or region shown."""
        share = self._heights.get(one.specimen.sample)
        return _paper_measures(self.collection, one.specimen.crop, share)


def measure_upload(
    collection: Collection, actor: Actor, name: str, content: bytes
) -> tuple[Grey, list[PageFeatures]]:
    """A file's first legible page, and the features of its legible pages. Nothing is kept."""
    admit(collection, actor, Role.VOLUNTEER)
    try:
        files = islice(read_pages(content), UPLOADED_PAGES)
        greys = [read_grey(one.content, LONGEST_SIDE) for one in files]
    except ImageError as error:
        raise ChartadateError(f"{name} {error.fault}.") from error
    pages = list(map(measure_page, greys))
    for grey, page in zip(greys, pages, strict=True):
        if not page_problem(page):
            return grey, legible(pages)
    cause = page_problem(pages[0]) if pages else "it has no pages"
    raise ChartadateError(f"{name} cannot be compared: {cause}.")


def _place(index: HandIndex, pages: Sequence[PageFeatures]) -> Writing:
    if index.space and (pages := legible(pages)):
        return Writing(pages, index.space.transform([pages])[0])
    return Writing([], None)


@lru_cache(maxsize=32)
def _paper_measures(collection: Collection, crop: Crop, minim_share: float | None) -> HandMeasures:
    return stokes_measures(*upright_part(collection, crop, minim_share))


@lru_cache(maxsize=1)
def _measure_regions(
    collection: Collection, index: HandIndex, wanted: tuple[tuple[Specimen, float | None], ...]
) -> Mapping[Sample, MeasuredSample]:
    parts = part_features(collection, [(one.crop, share) for one, share in wanted])
    measured = {}
    for (one, share), features in zip(wanted, parts, strict=True):
        (x, y, minim_height), (left, top, wide, high) = locate(features), one.box
        height = (share or minim_height * high) * one.page.height
        shown = replace(one, centre=(left + x * wide, top + y * high), minim_height=height)
        placed = _place(index, [features])
        measured[one.sample] = MeasuredSample(placed.pages, placed.vector, shown, share is not None)
    return measured


def neighbour_table(collection: Collection, progress: Progress = silent) -> Table:
    """The ten closest hands to each charter that has a legible photograph."""
    index = current_index(collection, progress)
    closest, distances = neighbours(index.vectors, NEIGHBOURS)
    names = collection.read(references, index.ids)

    def rows() -> Iterator[list[object]]:
        for charter_id, name in names.items():
            row = index.rows[charter_id]
            for rank, (other, distance) in enumerate(
                zip(closest[row], distances[row], strict=True)
            ):
                yield [name, rank + 1, names[index.ids[other]], round(float(distance), 5)]

    return Table(["id", "rank", "neighbour", "distance"], rows())
