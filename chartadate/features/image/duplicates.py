"""Pages that are the same photograph, resized, recompressed or toned differently."""

from collections.abc import Sequence

import cv2
import numpy as np

from chartadate.features.image.pictures import Grey
from chartadate.features.image.script import Script
from chartadate.features.image.survey import page_problem
from chartadate.features.records import PageFeatures


def thumbnail(script: Script) -> Grey:
    return cv2.resize(script.ink, (32, 32), interpolation=cv2.INTER_AREA)


def duplicate_pairs(pages: Sequence[PageFeatures]) -> list[tuple[int, int]]:
    """The indices, lower first, of the pages that show the same writing."""
    usable = [index for index, page in enumerate(pages) if not page_problem(page)]
    if not usable:
        return []
    detail = np.array(
        [np.diff(np.diff(pages[i]["thumbnail"].astype(np.float32)), axis=0).ravel() for i in usable]
    )
    detail /= np.linalg.norm(detail, axis=1, keepdims=True).clip(1e-9)
    return [(usable[a], usable[b]) for a, b in np.argwhere(np.triu(detail @ detail.T > 0.7, 1))]
