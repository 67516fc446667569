"""Where the writing is on a page, and how large."""

from dataclasses import dataclass

import cv2
import numpy as np

from chartadate.arrays import Floats, Grey, Mask
from chartadate.errors import ChartadateError
from chartadate.image import lines
from chartadate.image.geometry import at_most, resized, scaled, turned

# The first look at a page takes this many pixels; the second has lines this far apart.
FIRST_LOOK = 700_000
PITCH = 20
STRIP = 1.5 * PITCH
FIRST_STRIP = 30
STEEPEST_SLOPE = 0.4
LOWEST_MINIM = 2


@dataclass(frozen=True)
class Layout:
    """Lengths are in the page's own pixels."""

    pitch: float
    minim_height: float
    slope: float
    written: Mask  # covers the whole page, at a coarser size
    regularity: float  # how far the strokes swing from line to gap, as a share of their mean
    contrast: float  # the darkness of its ink, as a share of the parchment's brightness

    @property
    def centre(self) -> tuple[float, float]:
        """The middle of the most solid writing: x and y as shares of the page."""
        solid = np.pad(self.written, 1).view(np.uint8)
        depth = cv2.distanceTransform(solid, cv2.DIST_L1, 3)[1:-1, 1:-1]
        y, x = np.unravel_index(depth.argmax(), depth.shape)
        return float(x + 0.5) / depth.shape[1], float(y + 0.5) / depth.shape[0]


def positive(grey: Grey) -> Grey:
    """The page with dark ink on a light ground, even if it is a microfilm negative."""
    small = at_most(grey[::2, ::2], FIRST_LOOK / 4).astype(np.float32)
    detail = small - cv2.blur(small, (13, 13))
    # Ink covers less than parchment does, so it is the longer tail of the detail.
    squares = detail * detail
    return 255 - grey if (squares * detail).mean() > 0.3 * squares.mean() ** 1.5 else grey


def ink_of(grey: Grey, widest_stroke: float) -> Grey:
    """How much darker each pixel is than the parchment around it, from 0 to 255 for black."""
    side = round(widest_stroke) | 1
    parchment = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    # In deep shadow, noise would pass for ink.
    return cv2.divide(parchment - grey, np.maximum(parchment, 64), scale=255)


def upright_strokes(ink: Grey) -> Floats:
    return np.abs(cv2.Sobel(ink, cv2.CV_32F, 1, 0, scale=1 / 8))


def find_layout(grey: Grey, minim_height: float | None = None) -> Layout:
    """A `minim_height` that someone has measured by hand replaces the one found."""
    if minim_height is not None and not LOWEST_MINIM <= minim_height <= len(grey):
        raise ChartadateError(
            f"The minim height must be between {LOWEST_MINIM} pixels "
            f"and the height of the image ({len(grey)})."
        )
    pitch, slope = _first_look(grey)
    second = scaled(grey, PITCH / pitch)
    ink = turned(ink_of(second, PITCH / 2), slope)
    strokes = upright_strokes(ink)
    profiles = lines.strip_profiles(strokes, STRIP)
    rhythm = lines.line_rhythm(profiles, PITCH)
    written, regularity = _written_area(strokes, rhythm)
    within = resized(written, rhythm.shape) > 0
    inside = rhythm * within
    inked = ink[::3, ::3][resized(written, ink[::3, ::3].shape) > 0]
    found_height = lines.minim_height(profiles, inside, PITCH) * pitch / PITCH
    return Layout(
        pitch=pitch,
        minim_height=minim_height or found_height,
        slope=slope + lines.line_slope(inside, PITCH, second.shape[1] / rhythm.shape[1]),
        written=turned(written, -slope) > 0,
        regularity=regularity,
        contrast=float(np.percentile(inked, 95)) / 255 if inked.size else 0.0,
    )


def _first_look(grey: Grey) -> tuple[float, float]:
    """The pitch and the rough slope of the lines."""
    small = at_most(grey, FIRST_LOOK)
    profiles = lines.strip_profiles(upright_strokes(ink_of(small, 25)), FIRST_STRIP)
    pitch = lines.line_pitch(profiles)
    slope = lines.line_slope(lines.line_rhythm(profiles, pitch), pitch, FIRST_STRIP)
    return pitch * len(grey) / len(small), float(np.clip(slope, -STEEPEST_SLOPE, STEEPEST_SLOPE))


def _written_area(strokes: Floats, rhythm: Floats) -> tuple[Grey, float]:
    """Cells, four to a line's pitch, whose strokes are about as many and as orderly as is usual."""
    busy = cv2.GaussianBlur(scaled(strokes, 4 / PITCH), (0, 0), 2)
    # Lines run on from strip to strip; the strokes of an ornament or a seal do not.
    running = cv2.blur(rhythm, (3, 1))
    swing = resized(lines.smooth_down(running**2, 0.6 * PITCH), busy.shape)
    swing = np.sqrt(cv2.blur(swing, (9, 1)).clip(0))
    order = swing / (busy + 1e-3)
    written = np.ones(busy.shape, bool)
    for amount, least in ((busy, 0.45), (swing, 0.4), (order, 0.65)):
        written &= amount > least * _usual(amount, swing**2)
    # Specks, and the thin edges of the parchment, are no writing.
    opened = cv2.morphologyEx(
        written.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 11), np.uint8), borderValue=0
    )
    return cv2.dilate(opened, np.ones((3, 3), np.uint8)), _usual(order, swing**2)


def _usual(amount: Floats, weights: Floats) -> float:
    sample = np.s_[::2, ::2]
    return float(
        np.quantile(amount[sample], 0.5, weights=weights[sample] + 1e-9, method="inverted_cdf")
    )
