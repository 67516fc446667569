"""Where the writing is on a page, and how large."""

from dataclasses import dataclass

import cv2
import numpy as np

from chartadate.features.image import lines
from chartadate.features.image.pictures import Floats, Grey, Mask, at_most, scaled

# The first look at a page takes this many pixels; the second has lines this far apart.
FIRST_LOOK = 700_000
PITCH = 20
STRIP = 2 * PITCH
LARGEST_LOOK = 3_000_000


@dataclass(frozen=True)
class Layout:
    """Lengths are in the page's own pixels."""

    pitch: float
    minim_height: float
    slope: float
    written: Mask  # covers the whole page, at a coarser size
    regularity: float  # 0..1: how much of the strokes' variation in that area is lines
    contrast: float  # the darkness of its ink, as a share of the parchment's brightness


def ink_of(grey: Grey, widest_stroke: float) -> Grey:
    """How much darker each pixel is than the parchment around it, from 0 to 255 for black."""
    side = round(widest_stroke) | 1
    parchment = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    # In deep shadow, noise would pass for ink.
    return cv2.divide(parchment - grey, np.maximum(parchment, 64), scale=255)


def upright_strokes(ink: Grey) -> Floats:
    return np.abs(cv2.Sobel(ink, cv2.CV_32F, 1, 0, scale=1 / 8))


def find_layout(grey: Grey) -> Layout:
    first = at_most(grey, FIRST_LOOK)
    side = first.size**0.5
    strokes = np.sqrt(upright_strokes(ink_of(first, side / 30)))
    pitch = lines.line_pitch(lines.strip_profiles(strokes, side / 14)) * len(grey) / len(first)

    second = scaled(grey, min(PITCH / pitch, (LARGEST_LOOK / grey.size) ** 0.5))
    ink = ink_of(second, PITCH / 2)
    strokes = upright_strokes(ink)
    profiles = lines.strip_profiles(strokes, STRIP)
    rhythm = lines.line_rhythm(profiles, PITCH)
    written = _written_area(strokes, rhythm)
    share = cv2.resize(
        written.astype(np.float32), rhythm.shape[::-1], interpolation=cv2.INTER_LINEAR
    )
    inside = rhythm * (share > 0.5)
    wobble = (profiles - lines.smooth_down(profiles, PITCH / 2)) * (share > 0.5)
    inked = ink[cv2.resize(written.view(np.uint8), ink.shape[::-1]) > 0]
    return Layout(
        pitch=pitch,
        minim_height=lines.minim_height(profiles, inside, PITCH) * len(grey) / len(second),
        slope=lines.line_slope(inside, PITCH, second.shape[1] / rhythm.shape[1]),
        written=written,
        regularity=float((inside**2).sum() / max((wobble**2).sum(), 1e-9)),
        contrast=float(np.percentile(inked[::7], 95)) / 255 if inked.size else 0.0,
    )


def _written_area(strokes: Floats, rhythm: Floats) -> Mask:
    """Cells, four to a line's pitch, with both as many strokes and as clear lines as is usual."""
    busy = cv2.GaussianBlur(scaled(strokes, 4 / PITCH), (0, 0), 2)
    swing = cv2.resize(lines.smooth_down(rhythm**2, PITCH / 2), busy.shape[::-1])
    swing = np.sqrt(cv2.blur(swing, (9, 5)).clip(0))
    written = np.ones(busy.shape, bool)
    for amount in (busy, swing):
        written &= amount > 0.45 * _usual(amount, swing**2)
    # Specks, and the thin edges of the parchment, are no writing.
    opened = cv2.morphologyEx(written.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 11), np.uint8))
    return cv2.dilate(opened, np.ones((3, 3), np.uint8)) > 0


def _usual(amount: Floats, weights: Floats) -> float:
    sample = np.s_[::2, ::2]
    return float(
        np.quantile(amount[sample], 0.5, weights=weights[sample] + 1e-9, method="inverted_cdf")
    )
