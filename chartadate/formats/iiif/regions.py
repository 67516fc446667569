"""Parts of a picture, as the Image API and Media Fragments name them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from chartadate.formats.records import FormatError

_NUMBER = r"(\d{1,9}(?:\.\d*)?|\.\d+)"
_RECTANGLE = re.compile(rf"(pct:|percent:|pixel:)?{','.join([_NUMBER] * 4)}")


class Box(NamedTuple):
    """In the pixels of the full picture."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


class Cut(NamedTuple):
    """A region, and the size of the picture in whose pixels it counts: 0 for the full one's."""

    region: str
    width: int = 0
    height: int = 0


def region_in(wording: str) -> str:
    """The region in an address's fragment or a selector's value; empty if it is the whole."""
    if "," not in wording and "xywh" not in wording and wording != "square":
        return ""
    plain = unquote(wording).replace(" ", "")
    region = next(reversed(re.findall(r"(?:^|[#&])xywh=([^&]*)", plain)), plain)
    return region if region == "square" or _RECTANGLE.fullmatch(region) else ""


def numbers_of(region: str) -> list[float]:
    match = _RECTANGLE.fullmatch(region)
    return [float(number) for number in match.groups()[1:]] if match else []


def counts_pixels(region: str) -> bool:
    return not region.startswith(("pct:", "percent:", "square"))


def box_of(cuts: Iterable[Sequence[Any]], size: Sequence[int]) -> Box:
    """What is left of a picture after each cut in turn."""
    box = Box(0, 0, *size)
    for region, width, height in cuts:
        if region == "square":
            w = h = float(min(box.width, box.height))
            x, y, across, down = (box.width - w) / 2, (box.height - h) / 2, 1.0, 1.0
        else:
            x, y, w, h = numbers_of(region)
            width, height = (width, height) if counts_pixels(region) else (100, 100)
            across = box.width / width if width else 1
            down = box.height / height if height else across
        box = Box(
            box.left + round(x * across),
            box.top + round(y * down),
            min(box.right, box.left + round((x + w) * across)),
            min(box.bottom, box.top + round((y + h) * down)),
        )
        if box.width <= 0 or box.height <= 0:
            raise FormatError(f"The region {region} is empty, or lies outside its picture.")
    return box
