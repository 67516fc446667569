"""From stored charters to what the experts see, computing only what the cache lacks."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from joblib import Parallel, delayed

from chartadate.dating.records import Evidence
from chartadate.errors import ChartadateError
from chartadate.features.image.survey import IMAGE_VERSION
from chartadate.features.records import PageFeatures, PlainText
from chartadate.features.text.cleaning import TEXT_VERSION, plain_text
from chartadate.features.text.stated_year import stated_year
from chartadate.progress import Progress, silent
from chartadate.store.cache import FeatureCache, pack_arrays, unpack_arrays
from chartadate.store.charters import Charter, list_charters, pages_of, texts_of
from chartadate.store.collection import Collection
from chartadate.store.files import image_path
from chartadate.workflows.letterforms import letterforms_by_charter

Item = TypeVar("Item")

PAGES_AT_ONCE = 16
TEXTS_AT_ONCE = 2000


@dataclass(frozen=True)
class Source:
    """A charter and its evidence as they stood at one moment, before any image is measured."""

    charter: Charter
    text: PlainText
    stated_year: int | None
    image_hashes: tuple[str, ...]
    letterforms: frozenset[str]

    @property
    def fingerprint(self) -> bytes:
        parts = [self.text, *self.image_hashes, *sorted(self.letterforms)]
        return hashlib.sha256("\0".join(parts).encode()).digest()[:16]


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def feature_versions() -> list[int]:
    return [TEXT_VERSION, IMAGE_VERSION]


def read_sources(
    collection: Collection, ids: Sequence[int] | None = None, progress: Progress = silent
) -> list[Source]:
    with collection.reading() as db:
        charters, texts, pages = list_charters(db, ids), texts_of(db, ids), pages_of(db, ids)
    letterforms = letterforms_by_charter(collection, ids)
    sources: list[Source] = []
    for batch in batches(charters, TEXTS_AT_ONCE):
        progress(len(sources) / len(charters), "Reading the texts")
        readings = _read_texts(collection, [texts.pop(charter.id) for charter in batch])
        for charter, (text, year) in zip(batch, readings, strict=True):
            hashes = tuple(page.image_hash for page in pages.get(charter.id, ()))
            forms = letterforms.get(charter.id, frozenset())
            sources.append(Source(charter, text, year, hashes, forms))
    return sources


def _read_texts(collection: Collection, texts: list[str]) -> list[tuple[PlainText, int | None]]:
    cache = FeatureCache(collection, f"texts-{TEXT_VERSION}")
    keys = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    known = cache.read(keys)
    fresh = {}
    for key, text in zip(keys, texts, strict=True):
        if key not in known:
            stated = stated_year(text)
            reading = [plain_text(text), stated and stated.year]
            known[key] = fresh[key] = json.dumps(reading, ensure_ascii=False).encode()
    if fresh:
        cache.write(fresh)
    return [json.loads(known[key]) for key in keys]


def _measure(image: Path | bytes, recipe: str) -> PageFeatures:
    from chartadate.dating.recipes import RECIPES
    from chartadate.features.image.page import LONGEST_SIDE
    from chartadate.formats.images import read_grey

    return RECIPES[recipe].measure_page(read_grey(image, LONGEST_SIDE))


def _measure_stored(collection: Collection, image_hash: str, recipe: str) -> PageFeatures:
    path = image_path(collection, image_hash)
    try:
        return _measure(path, recipe)
    except (OSError, ChartadateError) as error:
        raise ChartadateError(
            f"The collection's image file {path} is missing or damaged ({error}). "
            "Delete it and import its charter again, or restore a backup."
        ) from error


def _page_cache(collection: Collection, recipe: str) -> FeatureCache:
    return FeatureCache(collection, f"pages-{recipe}-{IMAGE_VERSION}")


def cached_page_features(
    collection: Collection, image_hashes: Iterable[str], recipe: str = "default"
) -> dict[str, PageFeatures]:
    """The features of those pages that have been measured already."""
    return {
        key: unpack_arrays(packed)
        for batch in batches(image_hashes, 16 * PAGES_AT_ONCE)
        for key, packed in _page_cache(collection, recipe).read(batch).items()
    }


def page_features(
    collection: Collection,
    image_hashes: Iterable[str],
    recipe: str = "default",
    progress: Progress = silent,
) -> dict[str, PageFeatures]:
    wanted = list(dict.fromkeys(image_hashes))
    if not wanted:
        return {}
    cache = _page_cache(collection, recipe)
    features = cached_page_features(collection, wanted, recipe)
    missing = [key for key in wanted if key not in features]
    with Parallel(n_jobs=-1 if len(missing) > 1 else 1, prefer="threads") as parallel:
        for batch in batches(missing, PAGES_AT_ONCE):
            done = len(features)
            progress(
                done / len(wanted), f"Measuring the script on page {done + 1:,} of {len(wanted):,}"
            )
            measured = parallel(delayed(_measure_stored)(collection, key, recipe) for key in batch)
            features |= zip(batch, measured, strict=True)
            cache.write({key: pack_arrays(features[key]) for key in batch})
    return features


def gather_evidence(
    collection: Collection, sources: Sequence[Source], recipe: str, progress: Progress = silent
) -> list[Evidence]:
    hashes = [key for source in sources for key in source.image_hashes]
    pages = page_features(collection, hashes, recipe, progress)
    return [
        Evidence(source.text, tuple(pages[key] for key in source.image_hashes), source.letterforms)
        for source in sources
    ]


def evidence_of(
    collection: Collection, charter_ids: Sequence[int], recipe: str = "default"
) -> dict[int, Evidence]:
    sources = read_sources(collection, charter_ids)
    ids = [source.charter.id for source in sources]
    return dict(zip(ids, gather_evidence(collection, sources, recipe), strict=True))


def outside_evidence(text: str, images: Sequence[bytes], recipe: str = "default") -> Evidence:
    """The evidence of a document that is not in the collection."""
    return Evidence(plain_text(text), tuple(_measure(image, recipe) for image in images))
