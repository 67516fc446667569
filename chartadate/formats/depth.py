"""Samples of any depth as 8 bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

STRIP_ROWS = 64
# What scanners put into a wider sample. With 9 or 15 bits, it is a dark picture of 10 or 16.
WHITES = tuple(2**bits - 1 for bits in (8, 10, 11, 12, 13, 14, 16, 24, 31, 32))
FRACTIONS_BELOW = 4  # floats from 0 to 1 overshoot in the highlights
HOT_SHARE = 0.0001  # of a sensor's pixels may be stuck at the top
SAMPLED_SIDE = 500


def white_level(samples: NDArray[Any]) -> float:
    """The top of the range in use. Files seldom state it, so the brightest pixels tell."""
    down, across = (side // SAMPLED_SIDE + 1 for side in samples.shape[:2])
    some = np.nan_to_num(samples[::down, ::across], posinf=0)
    brightest = float(np.quantile(some, 1 - HOT_SHARE, method="lower"))
    if brightest <= 1 or (samples.dtype.kind == "f" and brightest < FRACTIONS_BELOW):
        return 1
    return next((level for level in WHITES if brightest <= level), brightest)


def eight_bit(samples: NDArray[Any], white: float) -> NDArray[np.uint8]:
    """A strip at a time, since a whole scan in floats takes gigabytes."""
    if samples.dtype == np.uint8 and white == 255:
        return samples
    result = np.empty(samples.shape, np.uint8)
    if samples.dtype == np.uint16 and white == 65535:  # the usual case, and much the quickest
        np.right_shift(samples, 8, out=result, casting="unsafe")
        return result
    for top in range(0, len(samples), STRIP_ROWS):
        strip = samples[top : top + STRIP_ROWS].astype(np.float32)
        if samples.dtype.kind == "f":
            np.nan_to_num(strip, copy=False, posinf=0)
        strip *= 255 / white
        strip += 0.5
        result[top : top + STRIP_ROWS] = strip.clip(0, 255, out=strip)
    return result
