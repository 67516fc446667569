"""The edges of pen strokes and their shape contexts: Wahlberg, Mårtensson and Brun (2016), II-A."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Grey, Mask, evenly
from chartadate.compiling import compiled

WIDEST_STROKE = 20
OPPOSITE_WITHIN = np.pi / 6
# Sobel's operator on 8-bit pixels stays below this.
STEEPEST_GRADIENT = 1443
RINGS = 5
SECTORS = 8
PATCH_SIDE = 12
RADIUS = PATCH_SIDE // 2


@dataclass(frozen=True)
class GradientMixture:
    """Two Gaussians over gradient magnitudes (equation 1): parchment first, then ink."""

    weights: Floats
    means: Floats
    variances: Floats

    def log_densities(self, magnitudes: NDArray) -> Floats:
        """Each component's weighted density, as (magnitudes, 2) logarithms."""
        squares = (magnitudes[:, None] - self.means) ** 2 / self.variances
        return np.log(self.weights) - (squares + np.log(2 * np.pi * self.variances)) / 2

    def thresholds(self) -> tuple[float, float]:
        """Canny's low and high thresholds (equations 2 and 3)."""
        between = np.linspace(self.means.min(), self.means.max(), 1024)
        parchment, ink = self.log_densities(between).T
        return float(between[np.abs(parchment - ink).argmin()]), float(self.means.max())


@dataclass(frozen=True)
class Edges:
    """Edge pixels, with the gradient of every pixel."""

    mask: Mask
    across: Floats
    down: Floats
    magnitude: Floats


def fit_gradients(magnitude: Floats) -> GradientMixture:
    """Expectation-maximisation on the magnitudes' histogram, which stands in for the pixels."""
    counts = cv2.calcHist(
        [magnitude], [0], None, [2 * STEEPEST_GRADIENT], [-0.25, STEEPEST_GRADIENT - 0.25]
    ).ravel()
    levels = np.flatnonzero(counts) / 2
    shares = counts[counts > 0].astype(float) / magnitude.size
    steep = levels > shares @ levels
    membership = np.column_stack([~steep, steep]).astype(float)
    likelihood = -np.inf
    for _ in range(200):
        mass = membership * shares[:, None]
        weights = mass.sum(axis=0) + 1e-12
        means = levels @ mass / weights
        # The floor keeps a component from collapsing onto a flat backdrop's exact zeros.
        variances = np.maximum(levels**2 @ mass / weights - means**2, 1.0)
        mixture = GradientMixture(weights, means, variances)
        densities = mixture.log_densities(levels)
        total = np.logaddexp(*densities.T)
        membership = np.exp(densities - total[:, None])
        previous, likelihood = likelihood, shares @ total
        if likelihood - previous < 1e-7:
            break
    return mixture


def find_edges(grey: Grey) -> Edges:
    """Canny's edges, with thresholds from the page's own mixture."""
    across, down = cv2.spatialGradient(grey)
    gradient = across.astype(np.float32), down.astype(np.float32)
    magnitude = cv2.magnitude(*gradient)
    low, high = fit_gradients(magnitude).thresholds()
    return Edges(cv2.Canny(across, down, low, high, L2gradient=True) > 0, *gradient, magnitude)


def stroke_edges(grey: Grey) -> Edges:
    """The edges that have an opposite edge within a pen's width, on either side."""
    edges = find_edges(grey)
    kept = _with_opposite(edges.mask, edges.across, edges.down, edges.magnitude)
    return Edges(kept, edges.across, edges.down, edges.magnitude)


@compiled()
def _with_opposite(mask: Mask, across: Floats, down: Floats, magnitude: Floats) -> Mask:
    height, width = mask.shape
    kept = np.zeros_like(mask)
    opposite = -np.cos(OPPOSITE_WITHIN)
    for y, x in zip(*np.nonzero(mask)):  # noqa: B905
        dx, dy = across[y, x] / magnitude[y, x], down[y, x] / magnitude[y, x]
        # Into the ink first, where most edges find their opposite.
        for way in (-1, 1):
            for step in range(1, WIDEST_STROKE + 1):
                u, v = round(x + way * step * dx), round(y + way * step * dy)
                if not (0 <= u < width and 0 <= v < height):
                    break
                if mask[v, u] and across[v, u] * dx + down[v, u] * dy <= opposite * magnitude[v, u]:
                    kept[y, x] = True
                    break
            if kept[y, x]:
                break
    return kept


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


@compiled()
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
