"""The writing alone, at a standard size and darkness, whatever the photograph was like."""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage.filters import threshold_otsu

from chartadate.arrays import Grey, Mask
from chartadate.image.geometry import scaled, turned
from chartadate.image.written_area import Layout, ink_of

MINIM_HEIGHT = 12
WIDEST_STROKE = 16
MOST_PIXELS = 1_200_000
# Ink is scaled so that a stroke's edge lies at this level.
EDGE_LEVEL = 100
FAINTEST_INK = 4


@dataclass(frozen=True)
class Script:
    ink: Grey  # 0 for parchment
    written: Mask

    @property
    def clarity(self) -> float:
        """Otsu's measure, 0 to 1, of how cleanly the writing parts into ink and parchment."""
        levels = self.ink[::2, ::2][self.written[::2, ::2]].astype(np.float32)
        inked = levels > EDGE_LEVEL
        if inked.all() or not inked.any():
            return 0.0
        apart = levels[inked].mean() - levels[~inked].mean()
        return float(inked.var() * apart**2 / levels.var())


def standard_script(grey: Grey, layout: Layout, minim_height: float = MINIM_HEIGHT) -> Script:
    """The written area with its lines level and its minims `minim_height` pixels high."""
    factor = minim_height / layout.minim_height
    zoom = minim_height / MINIM_HEIGHT
    written = layout.written.view(np.uint8)
    left, _, width, height = cv2.boundingRect(written)
    if not width:
        return Script(np.zeros((1, 1), np.uint8), np.zeros((1, 1), bool))
    down, across = np.divide(grey.shape, written.shape)
    # Of a very long text, the fullest band of lines is enough.
    row_pixels = width * across * down * (factor / zoom) ** 2
    height = min(height, max(1, round(MOST_PIXELS / row_pixels)))
    top = int(np.convolve(written.sum(axis=1), np.ones(height), "valid").argmax())
    crop = grey[
        int(top * down) : int(np.ceil((top + height) * down)),
        int(left * across) : int(np.ceil((left + width) * across)),
    ]
    crop = scaled(crop, factor)
    area = cv2.resize(written[top : top + height, left : left + width], crop.shape[::-1])
    ink = ink_of(cv2.GaussianBlur(crop, (0, 0), 0.7 * zoom), WIDEST_STROKE * zoom)
    levels = np.append(ink[area > 0][::5], ink[0, 0])
    threshold = max(float(threshold_otsu(levels)), FAINTEST_INK)
    ink = cv2.convertScaleAbs(ink, alpha=EDGE_LEVEL / threshold)
    return Script(turned(ink, layout.slope), turned(area, layout.slope) > 0)
