"""Pictures resized and turned."""

import cv2
import numpy as np
from numpy.typing import NDArray


def scaled(picture: NDArray, factor: float) -> NDArray:
    """The picture at `factor` times its size, without aliasing, and never empty."""
    height, width = picture.shape[:2]
    size = max(1, round(width * factor)), max(1, round(height * factor))
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(picture, size, interpolation=method)


def at_most(picture: NDArray, pixels: float) -> NDArray:
    """The picture, shrunk if it has more than so many pixels."""
    factor = (pixels / picture.size) ** 0.5
    return scaled(picture, factor) if factor < 1 else picture


def resized(picture: NDArray, shape: tuple[int, ...]) -> NDArray:
    return cv2.resize(picture, shape[::-1])


def quarter_turned(picture: NDArray, turns: int) -> NDArray:
    """Clockwise."""
    return np.ascontiguousarray(np.rot90(picture, -turns))


def turned(picture: NDArray, slope: float) -> NDArray:
    """The picture turned about its centre, so that lines of this slope are level."""
    height, width = picture.shape
    centre = (width - 1) / 2, (height - 1) / 2
    turn = cv2.getRotationMatrix2D(centre, np.degrees(np.arctan(slope)), 1)
    return cv2.warpAffine(picture, turn, (width, height))
