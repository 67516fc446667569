"""Every photographed charter as a point in the space of hands. Nothing but the images counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartadate.features.image.page import IMAGE_VERSION, page_problem, script_height
from chartadate.features.image.survey import survey_of
from chartadate.features.records import PageFeatures
from chartadate.hands.matching import MOST_CHARTERS, HandSpace
from chartadate.hands.traits import traits
from chartadate.progress import Progress, silent, stage
from chartadate.store.arrays import Arrays, Shelf, key_of
from chartadate.store.collection import Collection
from chartadate.store.hands import image_hashes, photographs_stamp
from chartadate.workflows.evidence import page_features

CHARTERS_AT_ONCE = 200
SPACE = "space."


class Place(NamedTuple):
    """Where a picture's writing is densest and how high its minims are, as shares of it."""

    x: float
    y: float
    minim_height: float


def locate(features: PageFeatures) -> Place:
    survey = survey_of(features)
    return Place(survey.centre_x, survey.centre_y, script_height(features))


@dataclass(frozen=True, eq=False)
class HandIndex:
    """A row for each charter with a legible page."""

    key: str
    arrays: Arrays

    @cached_property
    def ids(self) -> list[int]:
        return self.arrays["ids"].tolist()

    @cached_property
    def rows(self) -> dict[int, int]:
        return {charter_id: row for row, charter_id in enumerate(self.ids)}

    @cached_property
    def space(self) -> HandSpace:
        own = {name: one for name, one in self.arrays.items() if name.startswith(SPACE)}
        return HandSpace.from_arrays({name.removeprefix(SPACE): one for name, one in own.items()})

    @property
    def coordinates(self) -> NDArray[np.float32]:
        return self.arrays["coordinates"]

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        return self.space.whiten(self.coordinates) if self.ids else self.coordinates

    @property
    def traits(self) -> dict[str, NDArray[np.float32]]:
        return dict(zip(self.arrays["trait_names"].tolist(), self.arrays["traits"].T, strict=True))

    def shown_image(self, charter_id: int) -> str:
        """The hash of the charter's first legible page."""
        return str(self.arrays["images"][self.rows[charter_id]].decode())

    def place(self, charter_id: int) -> Place:
        return Place(*self.arrays["places"][self.rows[charter_id]].tolist())


def current_index(collection: Collection, progress: Progress = silent) -> HandIndex:
    """The index of the photographs as they are now, which is built if there is none."""
    if index := _load(collection, _current_key(collection)):
        return index
    with collection.reading() as db:
        images = image_hashes(db)
    key = key_of(images)
    return HandIndex(key, _shelf(collection).get(key, lambda: _build(collection, images, progress)))


def saved_index(collection: Collection) -> tuple[HandIndex | None, bool]:
    """The latest index, if any, and whether the photographs are still those that it measured."""
    key = _current_key(collection)
    if index := _load(collection, key):
        return index, True
    older = (_load(collection, key) for key in _shelf(collection).keys()[:1])
    index = next(older, None)
    with collection.reading() as db:
        images = image_hashes(db)
    if index and all(index.shown_image(one) in images.get(one, ()) for one in index.ids):
        return index, False
    return None, False


def _shelf(collection: Collection) -> Shelf:
    return Shelf(collection, f"hand-index-{IMAGE_VERSION}", keep=2)


def _current_key(collection: Collection) -> str:
    with collection.reading() as db:
        stamp = photographs_stamp(db)
    return _key_at(collection, stamp)


@lru_cache(maxsize=2)
def _key_at(collection: Collection, stamp: tuple[int, ...]) -> str:
    with collection.reading() as db:
        return key_of(image_hashes(db))


def _load(collection: Collection, key: str) -> HandIndex | None:
    try:
        return _loaded(collection, key)
    except LookupError:
        return None


@lru_cache(maxsize=1)
def _loaded(collection: Collection, key: str) -> HandIndex:
    # Raising keeps a miss out of the memo.
    if (arrays := _shelf(collection).read(key)) is None:
        raise LookupError(key)
    return HandIndex(key, arrays)


def _build(collection: Collection, images: Mapping[int, list[str]], progress: Progress) -> Arrays:
    def legible(ids: Sequence[int], progress: Progress) -> dict[int, dict[str, PageFeatures]]:
        hashes = [image for key in ids for image in images[key]]
        pages = page_features(collection, hashes, progress=progress)
        found = {
            key: {image: pages[image] for image in images[key] if not page_problem(pages[image])}
            for key in ids
        }
        return {key: own for key, own in found.items() if own}

    # In the order of their hashes, so that the order of import makes no difference.
    order = sorted(images, key=images.__getitem__)
    rows, coordinates, space = [], [], None
    done = 0
    while done < len(order):
        batch = order[done : done + (CHARTERS_AT_ONCE if space else MOST_CHARTERS)]
        share = done / len(order), (done + len(batch)) / len(order)
        found = legible(batch, _counting(stage(progress, *share), len(order)))
        done += len(batch)
        if charters := [list(pages.values()) for pages in found.values()]:
            space = space or HandSpace.fit(charters)
            coordinates.append(space.coordinates(charters))
        rows += [
            (
                key,
                next(iter(found[key])),
                locate(pages[0]),
                traits(pages),
            )
            for key, pages in zip(found, charters, strict=True)
        ]
    ids, shown, places, described = zip(*rows, strict=True) if rows else ((), (), (), ({},))
    return {
        "ids": np.array(ids, np.int64),
        "images": np.array(shown, "S64"),
        "places": np.array(places, np.float32),
        "coordinates": np.concatenate(coordinates) if rows else np.zeros((0, 1), np.float32),
        "trait_names": np.array(list(described[0]), str),
        "traits": np.array([list(one.values()) for one in described], np.float32),
        **{SPACE + name: one for name, one in (space.to_arrays() if space else {}).items()},
    }


def _counting(progress: Progress, charters: int) -> Progress:
    """One message for the whole, since each batch would count its own pages from one."""
    return lambda share, _: progress(share, f"Measuring the script of {charters:,} charters")
