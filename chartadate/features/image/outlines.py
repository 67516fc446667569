"""The outlines of the ink, as closed paths that can be walked along."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from chartadate.features.image.arrays import Mask


@dataclass(frozen=True)
class Outlines:
    """Chosen points on closed paths."""

    paths: NDArray  # (pixels, 2): x and y of every path's pixels, one path after another
    start: NDArray[np.intp]  # for each point, where its path begins in `paths`
    length: NDArray[np.intp]
    place: NDArray[np.intp]  # how far along its path it lies

    def __len__(self) -> int:
        return len(self.place)

    def __getitem__(self, chosen: NDArray) -> "Outlines":
        return Outlines(self.paths, self.start[chosen], self.length[chosen], self.place[chosen])

    def ahead(self, steps: int = 0) -> NDArray:
        """The x and y that lie `steps` pixels further along the path from each point."""
        return self.paths.take(self.start + (self.place + steps) % self.length, axis=0)

    def smoothed(self) -> "Outlines":
        """Without the pixel grid's stairs. Every pixel must still be chosen."""
        paths = (self.ahead(-1) + 2 * self.paths + self.ahead(1)).astype(np.float32) / 4
        return Outlines(paths, self.start, self.length, self.place)


def trace(ink: Mask, shortest: int) -> Outlines:
    """Every pixel of the outer and inner outlines that are at least `shortest` pixels long."""
    found = cv2.findContours(ink.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    paths = [path.reshape(-1, 2) for path in found if len(path) >= shortest]
    lengths = np.array([len(path) for path in paths], np.intp)
    start = np.repeat(lengths.cumsum() - lengths, lengths)
    pixels = np.concatenate([np.zeros((0, 2), np.int32), *paths])
    return Outlines(pixels, start, np.repeat(lengths, lengths), np.arange(len(start)) - start)
