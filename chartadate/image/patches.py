"""The shapes of small pieces of letters: gradient directions around points of the outlines.

A piece is described as in RootSIFT, upright and at one size.
Pieces are sorted by the nearest of some fixed shapes, and each kind's mean is kept: all that
VLAD pooling needs later, when the collection is known.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Grey, Indices
from chartadate.compiling import compiled
from chartadate.vectors import nearest_words

DIRECTIONS = 8
CELLS = 4
SIZE = CELLS * CELLS * DIRECTIONS
# In pixels of the standard script, so a piece is two thirds or four thirds of a minim high.
CELL_SIDES = {"strokes": 2, "letters": 4}
SHAPES_FILE = Path(__file__).with_name("shapes.npy")
# Means are kept in bytes. They stay below a half, since a patch's 128 squares sum to one.
BYTE_SCALE = 510
MARGIN = CELLS * max(CELL_SIDES.values()) // 2


def mean_patches(ink: Grey, points: Floats) -> dict[str, NDArray]:
    """For each size of piece: how many are of each kind, and their means, (kinds, SIZE)."""
    maps = direction_maps(ink)
    features: dict[str, NDArray] = {}
    for (name, cell), shapes in zip(CELL_SIDES.items(), _shapes(), strict=True):
        patches = describe_patches(maps, points, cell)
        kinds = nearest_words(patches, shapes)
        counts = np.bincount(kinds, minlength=len(shapes))
        means = _sums(patches, kinds, len(shapes)) / np.maximum(counts, 1)[:, None]
        features[name] = (means * BYTE_SCALE).round().clip(0, 255).astype(np.uint8)
        features[f"{name}_counts"] = counts.astype(np.uint16)
    return features


def direction_maps(ink: Grey) -> Floats:
    """How steeply the ink darkens in each of eight directions, at half size, with a margin."""
    return _split_gradients(*cv2.spatialGradient(np.pad(ink, MARGIN)))


def describe_patches(maps: Floats, points: Floats, cell: int) -> Floats:
    """Unit vectors, (points, SIZE), for squares of CELLS by CELLS cells of `cell` pixels."""
    maps = cv2.GaussianBlur(maps, (0, 0), 0.225 * cell)
    return _gather(maps, ((points + MARGIN - 1.5 * cell) / 2).astype(np.intp), cell // 2)


@cache
def _shapes() -> Floats:
    return np.load(SHAPES_FILE).astype(np.float32)


@compiled()
def _sums(patches: Floats, kinds: Indices, count: int) -> Floats:
    sums = np.zeros((count, SIZE), np.float32)
    for point, kind in enumerate(kinds):
        for index in range(SIZE):
            sums[kind, index] += patches[point, index]
    return sums


@compiled()
def _split_gradients(across: NDArray, down: NDArray) -> Floats:
    """Each gradient is the sum of a straight and a slanting one, which takes no trigonometry."""
    height, width = across.shape
    maps = np.zeros((height // 2 + 1, width // 2 + 1, DIRECTIONS), np.float32)
    for y in range(height):
        for x in range(width):
            dx, dy = across[y, x], down[y, x]
            straight = int(dx < 0) if abs(dx) > abs(dy) else 2 + int(dy < 0)
            slanting = 4 + int(dx < 0) + 2 * int(dy < 0)
            maps[y // 2, x // 2, straight] += abs(abs(dx) - abs(dy))
            maps[y // 2, x // 2, slanting] += min(abs(dx), abs(dy)) * np.float32(2**0.5)
    return maps


@compiled(fastmath=True)
def _gather(maps: Floats, corners: Indices, step: int) -> Floats:
    patches = np.empty((len(corners), SIZE), np.float32)
    for point in range(len(corners)):
        patch = patches[point]
        for cell in range(CELLS * CELLS):
            y, x = corners[point, 1] + cell // CELLS * step, corners[point, 0] + cell % CELLS * step
            for direction in range(DIRECTIONS):
                patch[cell * DIRECTIONS + direction] = maps[y, x, direction]
        share = np.float32(1) / (patch.sum() + np.float32(1e-6))
        for index in range(SIZE):
            patch[index] = np.sqrt(patch[index] * share)
    return patches
