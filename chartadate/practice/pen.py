"""A broad-nibbed pen that writes on parchment, in the manner of a hand and a year."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.interpolate import CubicSpline, make_interp_spline

from chartadate.practice.alphabet import FORMS
from chartadate.practice.wording import progress_of

Path = NDArray[np.float64]

WIDTH, MARGIN = 1280, 80
MINIM_HEIGHT = 19
SUBPIXEL_BITS = 4
PARCHMENT = np.array([230, 214, 178], np.float32)
INK = np.array([58, 36, 20], np.float32)


@dataclass(frozen=True)
class Hand:
    """A scribe's habits. Lengths are in minim heights."""

    slant: float
    breadth: float
    reach: float  # of ascenders and descenders
    angularity: float
    nib_width: float
    nib_angle: float
    letters: dict[str, list[Path]]

    @classmethod
    def trained_in(cls, year: float, rng: np.random.Generator) -> "Hand":
        late = progress_of(year)
        letters = {}
        for letter, forms in FORMS.items():
            form = int(np.clip(rng.normal(late, 0.12) * len(forms), 0, len(forms) - 1))
            letters[letter] = [path + rng.normal(0, 0.025, path.shape) for path in forms[form]]
        return cls(
            slant=rng.normal(-0.05 + 0.3 * late, 0.05),
            breadth=rng.normal(1.12 - 0.2 * late, 0.04),
            reach=rng.normal(1.25 - 0.35 * late, 0.07),
            angularity=float(np.clip(rng.normal(late, 0.12), 0, 1)),
            nib_width=rng.normal(0.17 + 0.05 * late, 0.015),
            nib_angle=rng.normal(0.5 + 0.35 * late, 0.07),
            letters=letters,
        )

    def strokes(self, letter: str) -> list[Path]:
        shaped = []
        for path in self.letters[letter]:
            knots, along = np.arange(len(path)), np.linspace(0, len(path) - 1, 4 * len(path) - 3)
            curved, broken = CubicSpline(knots, path), make_interp_spline(knots, path, k=1)
            x, y = (curved(along) * (1 - self.angularity) + broken(along) * self.angularity).T
            body = y.clip(0, 1)
            shaped.append(np.column_stack([x * self.breadth, body + (y - body) * self.reach]))
        return shaped


def write(text: str, hand: Hand, rng: np.random.Generator) -> tuple[bytes, str]:
    """The charter as a JPEG, and its text with the line breaks that the pen made."""
    paths, lines, height = _lay_out(text, hand, rng)
    ink = np.zeros((height, WIDTH), np.uint8)
    nib = (
        hand.nib_width * MINIM_HEIGHT * np.array([np.cos(hand.nib_angle), -np.sin(hand.nib_angle)])
    )
    for across in np.linspace(-0.5, 0.5, 6):
        edge = [((path + across * nib) * 2**SUBPIXEL_BITS).astype(np.int32) for path in paths]
        cv2.polylines(ink, edge, False, (255,), 1, cv2.LINE_AA, SUBPIXEL_BITS)

    def mottling(grain: int) -> NDArray[np.float32]:
        coarse = rng.standard_normal((height // grain + 2, WIDTH // grain + 2), np.float32)
        return np.asarray(cv2.resize(coarse, (WIDTH, height), interpolation=cv2.INTER_CUBIC))

    shade = 1 + 0.025 * mottling(220) + 0.01 * mottling(30) + 0.008 * mottling(3)
    parchment = shade[..., None] * (PARCHMENT + rng.normal(0, 5))
    cover = (ink / np.float32(255) * (0.9 + 0.05 * mottling(50)).clip(0, 1))[..., None]
    picture = parchment + cover * (INK - parchment)
    jpeg = io.BytesIO()
    Image.fromarray(picture.clip(0, 255).astype(np.uint8)).save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue(), "\n".join(" ".join(line) for line in lines)


def _lay_out(
    text: str, hand: Hand, rng: np.random.Generator
) -> tuple[list[Path], list[list[str]], int]:
    """Every stroke in pixels, the words of each line, and the height of the sheet."""
    shapes = {letter: hand.strokes(letter) for letter in hand.letters}
    pitch = MINIM_HEIGHT * (1.7 + 1.2 * hand.reach)
    paths: list[Path] = []
    lines: list[list[str]] = [[]]
    x, baseline = float(MARGIN), MARGIN + 2.0 * MINIM_HEIGHT
    for word in text.split():
        strokes, width = _shape_word(word, shapes, rng)
        if x + width * MINIM_HEIGHT > WIDTH - MARGIN:
            x, baseline = MARGIN, baseline + pitch
            lines.append([])
        lines[-1].append(word)
        to_pixels = MINIM_HEIGHT * np.array([[1, 0], [rng.normal(hand.slant, 0.02), -1]])
        origin = (x, baseline + rng.normal(0, 0.7))
        paths += [stroke @ to_pixels + origin for stroke in strokes]
        x += (width + rng.uniform(0.5, 0.75)) * MINIM_HEIGHT
    return paths, lines, int(baseline + MINIM_HEIGHT + MARGIN)


def _shape_word(
    word: str, shapes: dict[str, list[Path]], rng: np.random.Generator
) -> tuple[list[Path], float]:
    strokes, x = [], 0.0
    for index, character in enumerate(word):
        final_s = character in "sS" and (character == "S" or not word[index + 1 :].strip("."))
        letter = shapes["final s" if final_s else character.lower()]
        # Capitals are enlarged minuscules, as they often are in charters.
        size = rng.normal(1.35 if character.isupper() else 1, 0.03, 2)
        strokes += [stroke * size + (x, rng.normal(0, 0.02)) for stroke in letter]
        body = np.concatenate(letter)
        x += size[0] * body[body[:, 1] < 1.1, 0].max() + 0.2
    return strokes, x
