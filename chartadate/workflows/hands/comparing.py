"""Comparing samples of writing, and finding a sample's hand in the whole collection."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats
from chartadate.formats.images import read_grey
from chartadate.formats.tables.table import Table
from chartadate.hands.calibration import Calibration
from chartadate.hands.index import HandIndex
from chartadate.hands.measures import HandMeasures, stokes_measures
from chartadate.hands.samples import Box, KnownHands, Sample
from chartadate.image.facts import IMAGE_VERSION, PageFeatures, locate, page_problem
from chartadate.image.features import LONGEST_SIDE, measure_page
from chartadate.progress import Progress, silent
from chartadate.store.cache import Cache, key_of
from chartadate.store.charters import Page, pages_of, photographed, references
from chartadate.store.collection import Collection
from chartadate.store.files import image_path
from chartadate.store.hands import attribution as store
from chartadate.vectors import cosine_distances, neighbours
from chartadate.workflows.dating.evidence import page_features
from chartadate.workflows.hands.attribution import known_hands
from chartadate.workflows.hands.index import current_index
from chartadate.workflows.hands.specimens import Specimen, located_specimens

CALIBRATIONS_KEPT = 4
NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class MeasuredSample:
    """A sample as the default ranking sees it. Without legible writing it has no vector."""

    specimen: Specimen
    vector: Floats | None
    corrected: bool  # whether its minim height was set by hand


@dataclass(frozen=True)
class Likeness:
    distance: float
    probability: float | None  # of one hand, where the known hands can tell
    as_close: float | None  # the share of the collection's pairs that are at least as close


class Comparison:
    """The collection's hands as they stand now: its index, and what people have added to it."""

    def __init__(self, collection: Collection, index: HandIndex) -> None:
        self.collection, self.index = collection, index
        with collection.reading() as db:
            self.known = known_hands(db)
            self.regions, self.photographed = store.regions(db), photographed(db)
            self._heights: dict[Sample, float] = store.notes(db, "minim height")
        # These differ from the index: regions, and charters with a corrected minim height.
        own = located_specimens(collection, index, sorted({*self.regions, *self._heights}))
        wanted = tuple((one, self._heights.get(one.sample)) for one in own)
        self._own = _measure_own(collection, index, wanted)
        self.calibration = _calibration(collection, index, self.known)

    def measure(self, samples: Sequence[Sample]) -> list[MeasuredSample]:
        """Those of the samples that still exist, in the order given."""
        shown = located_specimens(self.collection, self.index, samples)
        return [self._own.get(one.sample) or self._indexed(one) for one in shown]

    def _indexed(self, specimen: Specimen) -> MeasuredSample:
        row = None if specimen.sample.region_id else self.index.rows.get(specimen.charter.id)
        return MeasuredSample(specimen, None if row is None else self.index.vectors[row], False)

    def likeness(self, one: MeasuredSample, other: MeasuredSample) -> Likeness | None:
        if one.vector is None or other.vector is None:
            return None
        distance = float(cosine_distances(one.vector, other.vector))
        if one.specimen.sample.region_id and other.specimen.sample.region_id:
            # Two samples that the space was not fitted to lie closer than the calibration expects.
            return Likeness(distance, None, None)
        probability = self.calibration.probability(distance)
        as_close = float(self.calibration.unusual(distance))
        return Likeness(distance, None if probability is None else float(probability), as_close)

    def find(self, query: MeasuredSample, count: int) -> list[MeasuredSample]:
        """The closest samples on other charters, the closest first and one for each charter."""
        if query.vector is None:
            return []
        distances = cosine_distances(query.vector, self.index.vectors)
        rows = distances.argsort(stable=True)[: count + len(self._own) + 1]
        found = {Sample(self.index.ids[row]): distances[row] for row in rows}
        for sample, own in self._own.items():
            found.pop(sample, None)
            if own.vector is not None:
                found[sample] = cosine_distances(query.vector, own.vector)
        closest: dict[int, Sample] = {}
        for sample in sorted(found, key=found.__getitem__):
            closest.setdefault(sample.charter_id, sample)
        closest.pop(query.specimen.charter.id, None)
        return self.measure(list(closest.values())[:count])

    def paper_measures(self, one: MeasuredSample) -> HandMeasures:
        """The paper's five measures of the page or region shown."""
        page, box = one.specimen.page, one.specimen.box
        return _paper_measures(self.collection, page, box, self._heights.get(one.specimen.sample))


def cut_out(
    collection: Collection, page: Page, box: Box, minim_share: float | None = None
) -> tuple[NDArray[np.uint8], float | None]:
    """Part of a page in grey, and in its pixels the minim height that was given."""
    longest = math.ceil(LONGEST_SIDE / max(box[2:]))
    grey = read_grey(image_path(collection, page.image_hash), longest)
    rows, columns = grey.shape
    top, left = min(int(box[1] * rows), rows - 1), min(int(box[0] * columns), columns - 1)
    part = grey[top : top + math.ceil(box[3] * rows), left : left + math.ceil(box[2] * columns)]
    return np.ascontiguousarray(part), minim_share and max(minim_share * rows, 2)


@lru_cache(maxsize=32)
def _paper_measures(
    collection: Collection, page: Page, box: Box, minim_share: float | None
) -> HandMeasures:
    return stokes_measures(*cut_out(collection, page, box, minim_share))


@lru_cache(maxsize=1)
def _measure_own(
    collection: Collection, index: HandIndex, wanted: tuple[tuple[Specimen, float | None], ...]
) -> Mapping[Sample, MeasuredSample]:
    cache = Cache(collection, f"regions-{IMAGE_VERSION}")
    keys = [key_of(one.page.image_hash, one.box, share) for one, share in wanted]
    known, measured = cache.read(keys) if keys else {}, {}
    for key, (one, share) in zip(keys, wanted, strict=True):
        if key not in known:
            known[key] = measure_page(*cut_out(collection, one.page, one.box, share))
            cache.write({key: known[key]})
        features = known[key]
        pages = [features, *_other_pages(collection, one)]
        space = None if page_problem(features) else index.space
        vector = space.transform([pages])[0] if space else None
        (x, y, minim_height), (left, top, wide, high) = locate(features), one.box
        height = (share or minim_height * high) * one.page.height
        shown = replace(one, centre=(left + x * wide, top + y * high), minim_height=height)
        measured[one.sample] = MeasuredSample(shown, vector, share is not None)
    return measured


def _other_pages(collection: Collection, specimen: Specimen) -> list[PageFeatures]:
    if specimen.sample.region_id:
        return []
    pages = collection.read(pages_of, [specimen.charter.id]).get(specimen.charter.id, [])
    hashes = [page.image_hash for page in pages if page != specimen.page]
    return list(page_features(collection, hashes).values())


def _calibration(collection: Collection, index: HandIndex, known: KnownHands) -> Calibration:
    """Learn from the whole charters whose hands are known, each as the index measured it."""

    def row(sample: Sample) -> int | None:
        return None if sample.region_id else index.rows.get(sample.charter_id)

    hands = [""] * len(index.ids)
    for number, samples in enumerate(known.hands().values()):
        for sample in samples:
            if (found := row(sample)) is not None:
                hands[found] = str(number)
    pairs = [(row(one), row(other)) for (one, other), same in known.verdicts.items() if not same]
    rejected = [(one, other) for one, other in pairs if one is not None and other is not None]
    cache = Cache(collection, f"hand-calibration-{IMAGE_VERSION}", CALIBRATIONS_KEPT)
    fit = partial(Calibration.fit, index.vectors, hands, rejected)
    return cache.get(key_of(index.key, hands, rejected), fit)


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
