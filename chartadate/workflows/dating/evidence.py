"""From stored charters to what the experts see, computing only what the cache lacks."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from chartadate.batches import batched
from chartadate.dating.evidence import Evidence, Recipe
from chartadate.errors import ChartadateError
from chartadate.image.facts import IMAGE_VERSION, LOST, PageFeatures, facts_of
from chartadate.progress import Progress, silent
from chartadate.store.cache import Cache, key_of
from chartadate.store.charters import (
    Charter,
    group_members,
    learned_charters,
    list_charters,
    pages_of,
    texts_of,
)
from chartadate.store.collection import Collection
from chartadate.store.files import image_path
from chartadate.text.clause.stated_year import stated_year
from chartadate.text.plain import TEXT_VERSION, PlainText, plain_text
from chartadate.workflows.hands.letterforms import letterforms_by_charter

PAGES_AT_ONCE = 16
TEXTS_AT_ONCE = 2000


@dataclass(frozen=True)
class CharterInput:
    """A charter and its evidence as they stood at one moment, before any image is measured."""

    charter: Charter
    text: PlainText
    stated_year: int | None
    image_hashes: tuple[str, ...]
    letterforms: frozenset[str]
    group: str  # a digest of who is in its group, since they are held out with it

    @property
    def fingerprint(self) -> bytes:
        parts = [
            self.text,
            *self.image_hashes,
            *sorted(self.letterforms),
            *filter(None, [self.group]),
        ]
        return hashlib.sha256("\0".join(parts).encode()).digest()[:16]


def feature_versions() -> list[int]:
    return [TEXT_VERSION, IMAGE_VERSION]


def read_inputs(
    collection: Collection,
    ids: Sequence[int] | None = None,
    progress: Progress = silent,
    select: Callable[..., list[Charter]] = list_charters,
) -> list[CharterInput]:
    with collection.reading() as db:
        charters, texts, pages = select(db, ids), texts_of(db, ids), pages_of(db, ids)
        members = group_members(db, {charter.group for charter in charters})
    groups = {name: key_of(sorted(keys)) for name, keys in members.items()}
    letterforms = letterforms_by_charter(collection, ids)
    inputs: list[CharterInput] = []
    for batch in batched(charters, TEXTS_AT_ONCE):
        progress(len(inputs) / len(charters), "Reading the texts")
        readings = _read_texts(collection, [texts.pop(charter.id) for charter in batch])
        for charter, (text, year) in zip(batch, readings, strict=True):
            hashes = tuple(page.image_hash for page in pages.get(charter.id, ()))
            forms = letterforms.get(charter.id, frozenset())
            inputs.append(
                CharterInput(charter, text, year, hashes, forms, groups.get(charter.group, ""))
            )
    return inputs


def _read_texts(collection: Collection, texts: list[str]) -> list[tuple[PlainText, int | None]]:
    cache = Cache(collection, f"texts-{TEXT_VERSION}")
    keys = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    known = cache.read(keys)
    if unknown := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        fresh = {
            key: [plain_text(text), (stated := stated_year(text)) and stated.year]
            for key, text in unknown.items()
        }
        cache.write(fresh)
        known |= fresh
    return [known[key] for key in keys]


def _measure(image: Path | bytes | None, recipe: str) -> PageFeatures:
    from chartadate.formats.images import read_grey  # these load Pillow, OpenCV and Numba
    from chartadate.image.features import LONGEST_SIDE, measure_page, measure_page_as_paper

    measure = measure_page_as_paper if recipe == Recipe.PAPER else measure_page
    return measure(
        np.zeros((64, 64), np.uint8) if image is None else read_grey(image, LONGEST_SIDE)
    )


def _measure_stored(collection: Collection, image_hash: str, recipe: str) -> PageFeatures:
    try:
        return _measure(image_path(collection, image_hash), recipe)
    except (OSError, ChartadateError):
        return {**_measure(None, recipe), LOST: np.ones(1)}


def page_cache(collection: Collection, recipe: str = Recipe.DEFAULT) -> Cache:
    return Cache(collection, f"pages-{recipe}-{IMAGE_VERSION}")


def known_turns(collection: Collection, image_hash: str) -> int:
    """The clockwise quarter turns that bring a page upright; none until it has been measured."""
    features = page_cache(collection).read([image_hash]).get(image_hash)
    return int(facts_of(features).turns) if features else 0


def measure_images(
    cache: Cache, image_hashes: Iterable[str], measure: Callable[[str], Any], progress: Progress
) -> dict[str, Any]:
    """Each image's result, from the cache or else measured on all cores."""
    from joblib import Parallel, delayed  # it takes a fifth of an export's time to load

    wanted = list(dict.fromkeys(image_hashes))
    found = cache.read(wanted) if wanted else {}
    missing = [key for key in wanted if key not in found]
    with Parallel(n_jobs=-1 if len(missing) > 1 else 1, prefer="threads") as parallel:
        for batch in batched(missing, PAGES_AT_ONCE):
            step = f"Measuring the script on page {len(found) + 1:,} of {len(wanted):,}"
            progress(len(found) / len(wanted), step)
            fresh = dict(zip(batch, parallel(map(delayed(measure), batch)), strict=True))
            cache.write({key: result for key, result in fresh.items() if LOST not in result})
            found |= fresh
    return found


def page_features(
    collection: Collection,
    image_hashes: Iterable[str],
    recipe: str = Recipe.DEFAULT,
    progress: Progress = silent,
) -> dict[str, PageFeatures]:
    measure = partial(_measure_stored, collection, recipe=recipe)
    return measure_images(page_cache(collection, recipe), image_hashes, measure, progress)


def gather_evidence(
    collection: Collection, inputs: Sequence[CharterInput], recipe: str, progress: Progress = silent
) -> list[Evidence]:
    hashes = [key for given in inputs for key in given.image_hashes]
    pages = page_features(collection, hashes, recipe, progress)
    return [
        Evidence(given.text, tuple(pages[key] for key in given.image_hashes), given.letterforms)
        for given in inputs
    ]


def evidence_of(
    collection: Collection, charter_ids: Sequence[int], recipe: str = Recipe.DEFAULT
) -> dict[int, Evidence]:
    inputs = read_inputs(collection, charter_ids, select=learned_charters)
    ids = [given.charter.id for given in inputs]
    return dict(zip(ids, gather_evidence(collection, inputs, recipe), strict=True))


def outside_evidence(text: str, images: Sequence[bytes], recipe: str = Recipe.DEFAULT) -> Evidence:
    """The evidence of a document that is not in the collection."""
    return Evidence(plain_text(text), tuple(_measure(image, recipe) for image in images))
