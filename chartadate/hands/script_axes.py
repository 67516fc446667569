"""From the many correlated measures of a script to the few axes that the classes are found on."""

from collections.abc import Iterable

import numpy as np

from chartadate.hands.attributes import Floats
from chartadate.hands.layout import principal_components

MOST_AXES = 80
PAGES_IN_FULL = 8
LATER_PAGES_WORTH = 0.4
LARGE_COLLECTION = 50


def script_axes(measures: Iterable[tuple[Floats, float]]) -> Floats:
    """The main axes of (hands, numbers) measures, each counting by its weight whatever its size.

    The classes treat features as independent. Hundreds of bins that rise and fall together
    would each count as fresh evidence, and split every hand in the collection.
    """
    scaled = [
        values * np.sqrt(weight / max(values.var(0).sum(), 1e-12)) for values, weight in measures
    ]
    hands = len(scaled[0])
    return principal_components(
        np.hstack(scaled), min(round(2 * hands**0.5), hands // 2, MOST_AXES)
    )


def evidence_shares(hands: int) -> list[float]:
    """How much of its likelihood a measured page counts for: each in turn, until classes are found.

    Pages written in one stint or photographed together are more alike than a scribe's pages are
    in general. At full weight, every such run would earn a class of its own. But where no scribe
    recurs in a large collection, it takes the full weight to find its broad kinds of script.
    """
    full = min(hands, PAGES_IN_FULL)
    tempered = (full + LATER_PAGES_WORTH * (hands - full)) / max(hands, 1)
    return [tempered, 1.0] if hands >= LARGE_COLLECTION else [tempered]
