"""Pages whose truth is known, and altered copies of any page."""

from functools import cache

import cv2
import numpy as np

from chartadate.formats.images import read_grey
from chartadate.image.features import LONGEST_SIDE, measure_page
from chartadate.image.geometry import scaled
from tests.support.catalogues import read_table


def minims(height=14, pitch=40, width=4, slant=0.0, shape=(600, 800), seed=0):
    """Lines of words made of plain strokes, within margins of 100 pixels."""
    random = np.random.default_rng(seed)
    page = np.full(shape, 210, np.uint8)
    for base in range(100 + height, shape[0] - 100, pitch):
        x = 100
        while x < shape[1] - 110:
            lean = slant * height
            corners = [(x, base), (x + lean, base - height + 1)]
            corners += [(cx + width - 1, cy) for cx, cy in corners[::-1]]
            cv2.fillPoly(page, [np.round(corners).astype(np.int32)], 50)
            x += width + (5 if random.random() < 0.8 else 14)
    return cv2.GaussianBlur(page, (0, 0), 0.7)


@cache
def written(scribe, text=0):
    """A generated charter by one of any number of scribes."""
    import random

    from chartadate.practice.pen import Hand, write
    from chartadate.practice.wording import compose

    hand = Hand.trained_in(1250 + 37 * scribe % 200, np.random.default_rng(scribe))
    words = compose(1350, random.Random(100 * scribe + text))
    return read_grey(write(words, hand, np.random.default_rng([scribe, text]))[0])


@cache
def measured(scribe, text=0):
    return measure_page(written(scribe, text))


def rescanned(grey, size, quality=60):
    jpeg = cv2.imencode(".jpg", scaled(grey, size), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return read_grey(jpeg.tobytes())


@cache
def real_pages(folder):
    """Each row of a real catalogue, with its page's features."""
    table = read_table(folder / "charters.csv")
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    return [(row, measure_page(read_grey(folder / row["image"], LONGEST_SIDE))) for row in rows]
