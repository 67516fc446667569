"""Make chartadate/features/image/shapes.npy, the fixed shapes by which patches are sorted.

They come from random strokes of a broad nib, so they owe nothing to any collection, and a page
can be measured once and alone. Raise IMAGE_VERSION after running this.
"""

import cv2
import numpy as np
from sklearn.cluster import MiniBatchKMeans

from chartadate.arrays import Grey
from chartadate.image import patches
from chartadate.image.geometry import scaled
from chartadate.image.script import EDGE_LEVEL
from chartadate.image.strokes import trace

SHAPES = 128
SHEETS = 4
# Strokes are drawn at twice the standard size of script.
SIDE = 1200
STROKES = 1300


def scribble(random: np.random.Generator) -> Grey:
    ink = np.zeros((SIDE, SIDE), np.uint8)
    along = np.linspace(0, 1, 12)[:, None]
    for _ in range(STROKES):
        start = random.uniform(0, SIDE, 2)
        reach = random.normal(size=2) * (10, 22)
        bend = reach / 2 + random.normal(size=2) * 9
        path = start + 2 * along * (1 - along) * bend + along**2 * reach
        angle = random.normal(0.7, 0.3)
        nib = random.uniform(2, 5) * np.array([np.cos(angle), -np.sin(angle)])
        tracks = [(path + side * nib).astype(np.int32) for side in np.linspace(-1, 1, 7)]
        cv2.polylines(ink, tracks, False, 2 * EDGE_LEVEL, 2)
    return cv2.GaussianBlur(scaled(ink, 0.5), (0, 0), 0.9)


def main() -> None:
    random = np.random.default_rng(0)
    sheets = [scribble(random) for _ in range(SHEETS)]
    shapes = {}
    for name, cell in patches.CELL_SIDES.items():
        described = [
            patches.describe_patches(
                patches.direction_maps(ink), trace(ink > EDGE_LEVEL, 10).paths[::3], cell
            )
            for ink in sheets
        ]
        learner = MiniBatchKMeans(SHAPES, n_init=1, batch_size=2048, max_iter=5, random_state=0)
        shapes[name] = learner.fit(np.vstack(described)).cluster_centers_
    np.save(patches.SHAPES_FILE, np.array(list(shapes.values()), np.float16))


if __name__ == "__main__":
    main()
