"""Every photographed charter as a point in the space of hands, with its readable traits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from chartadate.arrays import Floats
from chartadate.hands.matching import HandSpace
from chartadate.image.facts import PageFeatures, Traits, facts_of, legible, locate, page_shares


def traits_of(pages: Sequence[PageFeatures]) -> dict[str, float]:
    """By name on screen, over a charter's legible pages; empty if it has none."""
    pages = legible(pages)
    if not pages:
        return {}
    shares = page_shares(pages)
    mean = Traits(*(shares @ np.array([page["traits"] for page in pages])).tolist())
    pitches = [facts.pitch / facts.minim_height for facts in map(facts_of, pages)]
    return {
        "Slant to the right (degrees)": mean.slant,
        "Pen width (minim heights)": mean.pen_width,
        "Gap between strokes (minim heights)": mean.stroke_spacing,
        "Line spacing (minim heights)": float(shares @ pitches),
        "Upright strokes (% of outline)": 100 * mean.uprights,
        "Gentle curves (% of outline)": 100 * mean.curves,
        "Sharp turns (% of outline)": 100 * mean.corners,
    }


@dataclass(frozen=True, eq=False)
class HandIndex:
    """A row for each charter with a legible page. Nothing but the images counts."""

    key: str  # names the images
    space: HandSpace | None  # None while no page is legible
    ids: list[int]
    images: list[str]  # the hash of each charter's first legible page
    places: Floats  # of the writing on that page; see `locate`
    coordinates: Floats
    traits: dict[str, Floats]

    @classmethod
    def of(cls, key: str, batches: Iterable[Mapping[int, Mapping[str, PageFeatures]]]) -> Self:
        """From charters' legible pages by hash. The space is fitted to the first batch."""
        space, ids, images, places, coordinates, traits = None, [], [], [], [], []
        for batch in filter(None, batches):
            charters = [list(pages.values()) for pages in batch.values()]
            space = space or HandSpace.fit(charters)
            coordinates.append(space.coordinates(charters))
            ids += list(batch)
            images += [next(iter(pages)) for pages in batch.values()]
            places += [locate(pages[0]) for pages in charters]
            traits += list(map(traits_of, charters))
        named = {name: np.array([t[name] for t in traits], "f4") for name in next(iter(traits), {})}
        placed = np.concatenate(coordinates or [np.zeros((0, 1), "f4")])
        return cls(key, space, ids, images, np.array(places, "f4"), placed, named)

    @cached_property
    def rows(self) -> dict[int, int]:
        return {charter_id: row for row, charter_id in enumerate(self.ids)}

    @cached_property
    def vectors(self) -> Floats:
        return self.space.whiten(self.coordinates) if self.space else self.coordinates
