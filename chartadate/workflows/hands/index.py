"""The index of hands: kept in the cache, and built again when the photographs change."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from chartadate.batches import batched
from chartadate.hands.index import HandIndex
from chartadate.hands.matching import MOST_CHARTERS
from chartadate.hands.samples import Crop
from chartadate.image.facts import IMAGE_VERSION, PageFeatures, page_problem
from chartadate.progress import Progress, silent, stage
from chartadate.store.cache import Cache, key_of
from chartadate.store.charters import image_hashes, page_total, pages_of
from chartadate.store.collection import Collection
from chartadate.store.hands.attribution import notes, photographs_stamp
from chartadate.workflows.dating.evidence import page_features
from chartadate.workflows.hands.parts import part_features

CHARTERS_AT_ONCE = 200


def current_index(collection: Collection, progress: Progress = silent) -> HandIndex:
    """The index of the photographs as they are now, which is built if there is none."""
    if (key := _current_key(collection)) not in _cache(collection).recent():
        images = collection.read(image_hashes)
        key = key_of(images)
        _cache(collection).write({key: HandIndex.of(key, _legible(collection, images, progress))})
    return _corrected(collection, key)


def saved_index(collection: Collection) -> tuple[HandIndex | None, bool]:
    """The latest index, if any, and whether the photographs are still those that it measured."""
    key, saved = _current_key(collection), _cache(collection).recent()
    if key in saved:
        return _corrected(collection, key), True
    if saved:
        index, images = _load(collection, saved[0]), collection.read(image_hashes)
        if all(index.images[row] in images.get(one, ()) for one, row in index.rows.items()):
            return _corrected(collection, saved[0]), False
    return None, False


def _cache(collection: Collection) -> Cache:
    return Cache(collection, f"hand-index-{IMAGE_VERSION}", keep=2)


@lru_cache(maxsize=1)
def _load(collection: Collection, key: str) -> HandIndex:
    return _cache(collection).read([key])[key]


def _corrected(collection: Collection, key: str) -> HandIndex:
    """Minim heights set by hand are laid over the saved index, so that they count at once."""
    heights = collection.read(notes, "minim height")
    wanted = sorted((one.charter_id, share) for one, share in heights.items() if not one.region_id)
    return _with_heights(collection, key, tuple(wanted)) if wanted else _load(collection, key)


@lru_cache(maxsize=1)
def _with_heights(
    collection: Collection, key: str, heights: tuple[tuple[int, float], ...]
) -> HandIndex:
    index, pages = _load(collection, key), collection.read(pages_of, dict(heights))
    corrections = {
        one: (index.images[index.rows[one]] if one in index.rows else pages[one][0].image_hash, h)
        for one, h in heights
        if one in pages
    }
    charters = legible_pages(collection, corrections, corrections)
    return replace(index.remeasured(key_of(key, heights), charters), corrections=corrections)


def legible_pages(
    collection: Collection, ids: Iterable[int], corrections: Mapping[int, tuple[str, float]]
) -> dict[int, dict[str, PageFeatures]]:
    """Each charter's legible pages by hash, at the minim heights that an index has for them."""
    pages = collection.read(pages_of, ids)
    features = page_features(collection, [one.image_hash for own in pages.values() for one in own])
    found = {}
    for key, own in pages.items():
        measured = {one.image_hash: features[one.image_hash] for one in own}
        image, share = corrections.get(key, ("", None))
        if image in measured:
            [measured[image]] = part_features(collection, [(Crop(image), share)])
        found[key] = {image: page for image, page in measured.items() if not page_problem(page)}
    return found


def _current_key(collection: Collection) -> str:
    stamp = collection.read(photographs_stamp)
    return _key_at(collection, stamp)


@lru_cache(maxsize=2)
def _key_at(collection: Collection, stamp: tuple[int, ...]) -> str:
    return key_of(collection.read(image_hashes))


def _legible(
    collection: Collection, images: Mapping[int, list[str]], progress: Progress
) -> Iterator[dict[int, dict[str, PageFeatures]]]:
    # In the order of their hashes, so that the order of import makes no difference.
    order = sorted(images, key=images.__getitem__)
    step, done = f"Measuring the script of {len(order):,} charters", 0
    for batch in (order[:MOST_CHARTERS], *batched(order[MOST_CHARTERS:], CHARTERS_AT_ONCE)):
        ends = done, (done := done + len(batch))
        part = stage(lambda count, _: progress(count / len(order), step), *ends)
        hashes = [image for key in batch for image in images[key]]
        pages = page_features(collection, hashes, progress=part)
        legible = {image: page for image, page in pages.items() if not page_problem(page)}
        found = {key: {i: legible[i] for i in images[key] if i in legible} for key in batch}
        yield {key: own for key, own in found.items() if own}


def page_count(collection: Collection) -> int:
    return collection.read(page_total)
