"""The log-polar shape context of Wahlberg, Mårtensson and Brun (2016), II-A3."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from chartadate.features.image.arrays import Mask, evenly
from chartadate.features.image.edges import Edges

RINGS = 5
SECTORS = 8
PATCH_SIDE = 12
RADIUS = PATCH_SIDE // 2


def shape_contexts(edges: Edges, most: int) -> NDArray[np.uint8]:
    """Counts of the edge pixels around each of at most `most` edge pixels: (points, 40).

    Sectors start at the gradient's direction, so a turned page gives the same counts.
    """
    rows, columns = np.nonzero(edges.mask)
    chosen = evenly(len(rows), most)
    rows, columns = rows[chosen], columns[chosen]
    directions = np.arctan2(edges.down[rows, columns], edges.across[rows, columns], dtype=float)

    dy, dx = np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1]
    radii = np.hypot(dy, dx)
    inside = (radii > 0) & (radii <= RADIUS)
    dy, dx = dy[inside], dx[inside]
    rings = np.minimum(RINGS * np.log(radii[inside]) / np.log(RADIUS), RINGS - 1).astype(np.intp)
    padded = np.pad(edges.mask, RADIUS)
    return _count(
        padded, rows + RADIUS, columns + RADIUS, directions, dy, dx, rings, np.arctan2(dy, dx)
    )


@njit(cache=True, nogil=True)
def _count(
    mask: Mask,
    rows: NDArray,
    columns: NDArray,
    directions: NDArray,
    dy: NDArray,
    dx: NDArray,
    rings: NDArray,
    angles: NDArray,
) -> NDArray[np.uint8]:
    counts = np.zeros((len(rows), RINGS * SECTORS), np.uint8)
    for point in range(len(rows)):
        for near in range(len(dy)):
            if mask[rows[point] + dy[near], columns[point] + dx[near]]:
                turn = (angles[near] - directions[point]) / (2 * np.pi)
                # Rounding centres the sectors on the pixel grid's own directions.
                counts[point, rings[near] * SECTORS + round(turn * SECTORS) % SECTORS] += 1
    return counts
