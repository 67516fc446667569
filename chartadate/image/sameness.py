"""Pages that are the same photograph: resized, recompressed, toned or trimmed differently."""

from collections.abc import Sequence

import cv2
import numpy as np

from chartadate.arrays import Floats, Grey
from chartadate.image.facts import PageFeatures, page_problem
from chartadate.image.written_area import Layout
from chartadate.vectors import neighbours, unit_rows

FRAME_SIDE = 24
# The pattern of words covers 24 lines, at four pixels to a line.
WORDS_SIDE = 96
WORDS_PITCH = 4
CANDIDATES = 3


def fingerprints(grey: Grey, layout: Layout) -> dict[str, Grey]:
    """Two tiny pictures: the whole frame, and the words in the middle of the writing."""
    rows, columns = np.nonzero(layout.written)
    middle = (rows.mean(), columns.mean()) if len(rows) else (0, 0)
    y, x = np.multiply(middle, grey.shape) / layout.written.shape
    reach = layout.pitch * WORDS_SIDE / WORDS_PITCH / 2
    crop = grey[max(0, int(y - reach)) : int(y + reach), max(0, int(x - reach)) : int(x + reach)]
    size = [max(1, round(side * WORDS_PITCH / layout.pitch)) for side in crop.shape[::-1]]
    return {
        "frame": cv2.resize(grey, (FRAME_SIDE, FRAME_SIDE), interpolation=cv2.INTER_AREA),
        "words": cv2.resize(crop, size, interpolation=cv2.INTER_AREA),
    }


def same_pages(pages: Sequence[PageFeatures]) -> list[tuple[int, int]]:
    """The indices, lower first, of pages that show the same writing.

    Each page is compared only with those most like it in frame or in script, so many copies of
    one page come back as enough pairs to link them, not as every pair.
    """
    usable = [index for index, page in enumerate(pages) if not page_problem(page)]
    if len(usable) < 2:
        return []
    frames = np.array([pages[index]["frame"] for index in usable], np.float32)
    scripts = np.sqrt([pages[index]["bends"].ravel() for index in usable], dtype=np.float32)
    candidates = {
        (usable[min(one, other)], usable[max(one, other)])
        for vectors in (np.diff(frames).reshape(len(usable), -1), scripts - scripts.mean(axis=0))
        for one, others in enumerate(neighbours(unit_rows(vectors), CANDIDATES)[0])
        for other in others
    }
    patterns = {index: _pattern(pages[index]["words"]) for index in usable}
    return sorted(
        (one, other) for one, other in candidates if _agree(patterns[one], patterns[other])
    )


def _pattern(words: Grey) -> Floats:
    """Without what any two pages share: lines, margins and shading."""
    pattern: Floats = cv2.GaussianBlur(words.astype(np.float32), (0, 0), 0.7)
    pattern -= cv2.blur(pattern, (9, 1))
    pattern -= cv2.blur(pattern, (1, 9))
    # Capped, so that a seal or a ruler that is in every photograph cannot outweigh the words.
    return np.tanh(pattern / (2 * np.median(np.abs(pattern)) + 1e-3))


def _agree(one: Floats, other: Floats) -> bool:
    """Whether the middle of one pattern is found anywhere in the other."""
    one, other = sorted((one, other), key=np.size)
    height, width = np.maximum(np.minimum(one.shape, other.shape) * 2 // 3, 1)
    top, left = (one.shape[0] - height) // 2, (one.shape[1] - width) // 2
    middle = one[top : top + height, left : left + width]
    correlation = cv2.matchTemplate(other, middle, cv2.TM_CCORR_NORMED).max()
    # Small patterns agree more by chance.
    return bool(correlation > 0.3 + 9 / middle.size**0.5)
