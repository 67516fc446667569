"""A catalogue's first pages, and altered copies of them, for the image and hand benchmarks."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from chartadate.arrays import Grey
from chartadate.formats.images import read_grey
from chartadate.image.features import LONGEST_SIDE
from chartadate.image.geometry import scaled
from tests.support.catalogues import read_table


def imaged_rows(catalogue: Path) -> list[dict[str, str]]:
    table = read_table(catalogue)
    rows = [dict(zip(table.columns, map(str, row), strict=True)) for row in table.rows]
    return [row for row in rows if row.get("image")]


def first_pages(catalogue: Path) -> Iterator[Grey]:
    for row in imaged_rows(catalogue):
        yield read_grey(catalogue.parent / row["image"].split("|")[0], LONGEST_SIDE)


def rescanned(grey: Grey, size: float, quality: int = 85) -> Grey:
    """The page as a JPEG of another size."""
    jpeg = cv2.imencode(".jpg", scaled(grey, size), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return read_grey(jpeg.tobytes(), LONGEST_SIDE)
