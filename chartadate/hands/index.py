"""Every photographed charter as a point in the space of hands, with its readable traits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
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
    """A row for each charter with a legible page. No date, text or known hand counts."""

    key: str  # names the images and the corrections
    space: HandSpace | None  # None while no page is legible
    ids: list[int]
    images: list[str]  # the hash of each charter's first legible page
    places: Floats  # of the writing on that page; see `locate`
    coordinates: Floats
    traits: dict[str, Floats]
    # By charter, the page whose minim height was set by hand, and that as a share of the page's.
    corrections: Mapping[int, tuple[str, float]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        key: str,
        batches: Iterable[Mapping[int, Mapping[str, PageFeatures]]],
        space: HandSpace | None = None,
    ) -> Self:
        """From charters' legible pages by hash. With no `space`, the first batch gives one."""
        ids, images, places, coordinates, traits = [], [], [], [], []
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

    def remeasured(self, key: str, charters: Mapping[int, Mapping[str, PageFeatures]]) -> Self:
        """With these charters' legible pages in place of their old ones, in the same space."""
        new = self.of(key, [{one: pages for one, pages in charters.items() if pages}], self.space)
        kept = [row for row, one in enumerate(self.ids) if one not in charters]
        if not self.ids:
            return new

        def joined(old: Floats, fresh: Floats) -> Floats:
            return np.concatenate([old[kept], fresh]) if new.ids else old[kept]

        return replace(
            new,
            ids=[self.ids[row] for row in kept] + new.ids,
            images=[self.images[row] for row in kept] + new.images,
            places=joined(self.places, new.places),
            coordinates=joined(self.coordinates, new.coordinates),
            traits={k: joined(old, new.traits.get(k, old)) for k, old in self.traits.items()},
        )

    @cached_property
    def rows(self) -> dict[int, int]:
        return {charter_id: row for row, charter_id in enumerate(self.ids)}

    @cached_property
    def vectors(self) -> Floats:
        return self.space.whiten(self.coordinates) if self.space else self.coordinates
