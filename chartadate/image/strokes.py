"""The outlines of strokes: how they bend, and how wide and far apart strokes are.

The hinges are those that Stokes (2007) describes, here at three lengths and with soft bins.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Grey, Indices, Mask
from chartadate.compiling import compiled
from chartadate.image.facts import Traits
from chartadate.image.script import EDGE_LEVEL, MINIM_HEIGHT, Script

DIRECTIONS = 16
# In pixels along the outline: a quarter, a half and most of a minim.
HINGE_LEGS = (3, 6, 10)
TANGENT_GAPS = (5, 10)
LONGEST_RUN = 3 * MINIM_HEIGHT


@dataclass(frozen=True)
class Outlines:
    """Chosen points on closed paths."""

    paths: NDArray  # (pixels, 2): x and y of every path's pixels, one path after another
    start: Indices  # for each point, where its path begins in `paths`
    length: Indices
    place: Indices  # how far along its path it lies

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


def bends(points: Outlines) -> Floats:
    """Joint shares of two directions, one histogram for each hinge and each pair of tangents."""
    here = points.ahead()
    pairs = [(points.ahead(leg) - here, here - points.ahead(-leg)) for leg in HINGE_LEGS]
    pairs += [(tangents(points), tangents(points, gap)) for gap in TANGENT_GAPS]
    return np.stack([_shares(_turn(one), _turn(other)) for one, other in pairs])


def traits(script: Script, points: Outlines) -> Floats:
    """What a palaeographer might note: the values of `facts.Traits`, in its order."""
    if not len(points):
        return np.zeros(len(Traits._fields), np.float32)
    across, down = tangents(points).T
    lean = np.degrees(np.arctan(-across / np.where(down, down, 1e-6)))
    upright = np.abs(lean) < 35
    width, gap = (runs / MINIM_HEIGHT for runs in runs_across(script, points))
    here = points.ahead()
    turn = (_turn(points.ahead(4) - here) - _turn(here - points.ahead(-4))) / DIRECTIONS
    bend = 360 * np.abs(turn - turn.round())
    found = Traits(
        slant=_middle(lean[upright]),
        pen_width=_middle(width[upright]),
        stroke_spacing=_middle(gap[upright]),
        uprights=float(upright.mean()),
        curves=float(((bend > 20) & (bend < 60)).mean()),
        corners=float((bend > 75).mean()),
    )
    return np.array(found, np.float32)


def runs_across(script: Script, points: Outlines) -> tuple[Floats, Floats]:
    """From each point, the distance through the ink and that through the parchment."""
    along = tangents(points)
    inward = along[:, ::-1] * np.array([1, -1], np.float32) / np.hypot(*along.T).clip(1e-6)[:, None]
    here = points.ahead()
    return _runs(script.ink, here, inward, True), _runs(script.ink, here, -inward, False)


def tangents(points: Outlines, steps: int = 0) -> Floats:
    return points.ahead(steps + 2) - points.ahead(steps - 2)


def _middle(values: Floats) -> float:
    """The mean of the middle half: as robust as a median, but not held to whole pixels."""
    quarter = len(values) // 4
    return float(np.sort(values)[quarter : len(values) - quarter].mean()) if len(values) else 0.0


def _turn(vectors: Floats) -> Floats:
    return np.arctan2(vectors[:, 1], vectors[:, 0]) * np.float32(DIRECTIONS / (2 * np.pi))


@compiled()
def _shares(turns: NDArray, others: NDArray) -> Floats:
    """A histogram that wraps round, each point shared between its four nearest bins."""
    shares = np.zeros((DIRECTIONS, DIRECTIONS), np.float32)
    for point in range(len(turns)):
        row, column = int(np.floor(turns[point])), int(np.floor(others[point]))
        down, across = turns[point] - row, others[point] - column
        row, next_row = row % DIRECTIONS, (row + 1) % DIRECTIONS
        column, next_column = column % DIRECTIONS, (column + 1) % DIRECTIONS
        shares[row, column] += (1 - down) * (1 - across)
        shares[row, next_column] += (1 - down) * across
        shares[next_row, column] += down * (1 - across)
        shares[next_row, next_column] += down * across
    return shares / np.float32(max(1, len(turns)))


@compiled()
def _runs(ink: Grey, starts: Floats, headings: Floats, inked: bool) -> Floats:
    height, width = ink.shape
    runs = np.full(len(starts), LONGEST_RUN, np.float32)
    for point in range(len(starts)):
        # Points lie on the ink, so the first step outwards may not have left it.
        for step in range(1 if inked else 2, LONGEST_RUN):
            x = int(starts[point, 0] + step * headings[point, 0] + 0.5)
            y = int(starts[point, 1] + step * headings[point, 1] + 0.5)
            if not (0 <= x < width and 0 <= y < height):
                break
            if (ink[y, x] > EDGE_LEVEL) != inked:
                runs[point] = step
                break
    return runs
