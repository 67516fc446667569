"""The kinds of array that pictures and their features are."""

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]


def evenly(count: int, most: int) -> NDArray[np.intp]:
    """At most `most` of the indices below `count`, evenly spread."""
    return np.arange(min(count, most)) * count // max(1, min(count, most))
