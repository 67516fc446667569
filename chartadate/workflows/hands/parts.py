"""Measuring what a palaeographer has marked: a region, or a page with a minim height of its own."""

import math
from collections.abc import Sequence

import numpy as np

from chartadate.arrays import Grey
from chartadate.formats.images import read_grey
from chartadate.hands.samples import Crop
from chartadate.image.facts import IMAGE_VERSION, PageFeatures
from chartadate.image.features import LONGEST_SIDE, measure_page
from chartadate.image.geometry import quarter_turned
from chartadate.store.cache import Cache, key_of
from chartadate.store.collection import Collection
from chartadate.store.files import image_path
from chartadate.workflows.dating.evidence import known_turns


def cut_out(
    collection: Collection, crop: Crop, minim_share: float | None
) -> tuple[Grey, float | None]:
    """Part of a page in grey, and in its pixels the minim height that was given."""
    x, y, width, height = crop.box
    longest = math.ceil(LONGEST_SIDE / max(width, height))
    grey = read_grey(image_path(collection, crop.image_hash), longest)
    rows, columns = grey.shape
    top, left = min(int(y * rows), rows - 1), min(int(x * columns), columns - 1)
    part = grey[top : top + math.ceil(height * rows), left : left + math.ceil(width * columns)]
    return np.ascontiguousarray(part), minim_share and max(minim_share * rows, 2)


def upright_part(
    collection: Collection, crop: Crop, minim_share: float | None
) -> tuple[Grey, float | None]:
    grey, minim_height = cut_out(collection, crop, minim_share)
    return quarter_turned(grey, known_turns(collection, crop.image_hash)), minim_height


def part_features(
    collection: Collection, parts: Sequence[tuple[Crop, float | None]]
) -> list[PageFeatures]:
    """Of each crop, at the minim height given as a share of the page's, or else the one found."""
    cache = Cache(collection, f"regions-{IMAGE_VERSION}")
    keys = [key_of(crop.image_hash, crop.box, share) for crop, share in parts]
    known = cache.read(keys) if keys else {}
    for key, part in zip(keys, parts, strict=True):
        if key not in known:
            known[key] = measure_page(*cut_out(collection, *part))
            cache.write({key: known[key]})
    return [known[key] for key in keys]
