"""The kinds of array that the numerical code passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # of any precision; OpenCV's annotations lose the element type
Grey = NDArray[Any]  # a picture of 8-bit levels
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def evenly(count: int, most: int) -> Indices:
    """At most `most` of the indices below `count`, evenly spread."""
    return np.arange(min(count, most)) * count // max(1, min(count, most))
