"""The kinds of array that pictures and their features are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
# OpenCV's annotations lose the element type, so these two can only name it.
Grey = NDArray[Any]  # uint8
Floats = NDArray[Any]  # float32


def evenly(count: int, most: int) -> NDArray[np.intp]:
    """At most `most` of the indices below `count`, evenly spread."""
    return np.arange(min(count, most)) * count // max(1, min(count, most))
