"""Whether two samples are in one hand, in words. No known hand plays a part.

There are two witnesses. The difference between the samples' shapes depends on nothing else, so it
means the same in every collection. The ranking's distance says whether they also stand out from
their own collection, in which every hand may be alike.
"""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from chartadate.arrays import Floats
from chartadate.image.encoders import SHAPE_EXPERTS
from chartadate.image.facts import PageFeatures, facts_of
from chartadate.image.patches import BYTE_SCALE

# docs/method-images.md says how these were chosen.
SCATTER = 0.04  # of one hand's shapes, in an outline one minim long
CLOSE, ALIKE = 0.006, 0.015
MOST_CHANCE = 0.025
STANDS_OUT = 0.7
# Distances are measured from the collection's mean, so two charters alone are always opposites.
FEWEST_CHARTERS = 10


class Likeness(Enum):
    LIKELY = auto()
    POSSIBLE = auto()
    UNLIKELY = auto()
    TOO_LITTLE_WRITING = auto()


def likeness_of(
    one: Sequence[PageFeatures], other: Sequence[PageFeatures], distance: float, charters: int
) -> Likeness:
    """Of two samples' legible pages, `distance` apart in the ranking of so many `charters`."""
    difference, chance = shape_difference(one, other)
    if chance > MOST_CHANCE:
        return Likeness.TOO_LITTLE_WRITING
    if charters >= FEWEST_CHARTERS and distance <= STANDS_OUT:
        return Likeness.LIKELY if difference <= CLOSE else Likeness.POSSIBLE
    return Likeness.POSSIBLE if difference <= ALIKE else Likeness.UNLIKELY


def shape_difference(
    one: Sequence[PageFeatures], other: Sequence[PageFeatures]
) -> tuple[float, float]:
    """The mean square between like kinds of shape beyond what chance gives, and what it gives.

    Means over amounts a and b differ by SCATTER (1/a + 1/b) by chance. With that taken off, a few
    lines and a whole page are on one scale.
    """
    (means, a), (other_means, b) = _shapes(one), _shapes(other)
    weights = a * b / np.maximum(a + b, 1e-9)
    if not weights.any():
        return 0.0, np.inf
    chance = SCATTER * np.count_nonzero(weights) / weights.sum()
    squares = np.average(((means - other_means) ** 2).sum(axis=1), weights=weights)
    return float(squares - chance), float(chance)


def _shapes(pages: Sequence[PageFeatures]) -> tuple[Floats, Floats]:
    """Each kind's mean patch, (kinds, patch), and its amount of outline in minim heights."""
    means = np.array([np.vstack([page[size] for size in SHAPE_EXPERTS]) for page in pages], "f4")
    amounts = np.array(
        [
            np.hstack([page[f"{size}_counts"] for size in SHAPE_EXPERTS])
            * (facts_of(page).outline / page["letters_counts"].sum())
            for page in pages
        ],
        "f4",
    )
    totals = amounts.sum(axis=0)
    shares = amounts / np.maximum(totals, 1e-9) / BYTE_SCALE
    return np.einsum("pk,pkd->kd", shares, means), totals
