"""A page's plain facts, and what they say of its use as evidence."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats

# Raise it whenever a page would measure differently, so that cached features are made again.
IMAGE_VERSION = 6

# A short word or two; but a few lines for a negative, since most light shapes are not writing.
LEAST_OUTLINE = 50
LEAST_NEGATIVE_OUTLINE = 500
# What a page needs for full quality: a dozen short lines, and strokes that are sharp and dark.
AMPLE_OUTLINE = 2000
AMPLE_MINIM_HEIGHT = 9
AMPLE_CONTRAST = 0.3
# Named arrays measured on one page alone, so that they can be cached by the image's hash.
PageFeatures = Mapping[str, NDArray[Any]]
# The name that marks a blank stand-in for a page whose file cannot be read.
LOST = "lost"


class PageFacts(NamedTuple):
    height: float  # of the image; this and the next two are in its pixels
    minim_height: float
    pitch: float
    regularity: float  # see Layout
    contrast: float
    outline: float  # the length of all strokes' outlines, in minim heights
    centre_x: float  # of the most solid writing, as a share of the image
    centre_y: float
    clarity: float  # see Script
    negative: float  # 1 if the marks are light on a dark ground
    turns: float = 0.0  # the clockwise quarter turns that bring the writing upright

    @property
    def blank(self) -> bool:
        # Faint marks are writing only if they stand out cleanly from the grain.
        return self.contrast < (0.1 if self.clarity < 0.72 else 0.04)

    @property
    def written(self) -> bool:
        least = LEAST_NEGATIVE_OUTLINE if self.negative else LEAST_OUTLINE
        if self.blank or self.outline < least:
            return False
        # The fewer the strokes, the more easily they fall into lines by chance.
        return self.regularity > 0.15 + 2 / self.outline**0.5


class Traits(NamedTuple):
    slant: float  # degrees to the right of upright
    pen_width: float  # of upright strokes, in minim heights
    stroke_spacing: float  # the gap between them, likewise
    uprights: float  # this and the next two are shares of the outlines
    curves: float
    corners: float


def facts_of(features: PageFeatures) -> PageFacts:
    return PageFacts(*features["facts"].tolist())


def page_problem(features: PageFeatures) -> str:
    """Why the page says nothing about a hand or a date, or "" if it does."""
    facts = facts_of(features)
    if facts.written:
        return ""
    if LOST in features:
        return "the photograph is missing or damaged"
    if facts.blank:
        return "the page is blank"
    return "no handwriting was found"


def page_quality(features: PageFeatures) -> float:
    """From 0 to 1: whether there is enough writing, and it is sharp and dark enough."""
    facts = facts_of(features)
    if not facts.written:
        return 0.0
    shares = np.divide(
        (facts.outline, facts.minim_height, facts.contrast),
        (AMPLE_OUTLINE, AMPLE_MINIM_HEIGHT, AMPLE_CONTRAST),
    )
    return float(np.minimum(shares, 1).prod() ** 0.5)


def locate(features: PageFeatures) -> tuple[float, float, float]:
    """The x and y of the densest writing and the height of its minims, as shares of the image."""
    facts = facts_of(features)
    return facts.centre_x, facts.centre_y, facts.minim_height / facts.height


def legible(pages: Sequence[PageFeatures]) -> list[PageFeatures]:
    return [page for page in pages if not page_problem(page)]


def page_shares(pages: Sequence[PageFeatures]) -> Floats:
    """Each page's share of the charter's writing."""
    amounts = np.array([facts_of(page).outline for page in pages], np.float32)
    return amounts / amounts.sum()
