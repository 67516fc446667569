"""The Image API: what a service allows, and the requests that bring the best picture from it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple
from urllib.parse import unquote

from chartadate.formats import limits
from chartadate.formats.iiif.regions import Box
from chartadate.formats.iiif.values import Json, listed, objects, whole_number

SAFE_WIDTH = 1200  # for servers that refuse larger sizes
JPEG_SIDE = 65_500
# A picture of this share of the width is preferred to many requests, or to an enormous file.
NEARLY = 0.75
ENORMOUS = 4  # times the pixels that are kept
MOST_ENTRIES = 50  # of sizes, and of scale factors
_PARAMETERS = re.compile(
    r"(full|square|(?:pct:)?[\d.,]+)/(\^?(?:full|max|pct:[\d.]+|!?\d*,\d*))"
    r"/(!?[\d.]+)/(?:default|native|color|gr[ae]y|bitonal)(?:\.\w+)?"
)


class Request(NamedTuple):
    service: str
    region: str
    size: str
    rotation: str

    @property
    def is_plain(self) -> bool:
        return self.region == "full" and self.rotation == "0"


def request_in(address: str) -> Request | None:
    service, *parameters = address.partition("#")[0].rsplit("/", 4)
    match = _PARAMETERS.fullmatch(unquote("/".join(parameters)))
    return Request(service, *match.groups()) if match else None


def asked_width(address: str) -> int:
    """The width that an address asks for, or 0."""
    request = request_in(address)
    return whole_number(request.size.lstrip("^")) if request else 0


def is_scaled(address: str) -> bool:
    request = request_in(address)
    return bool(request and request.size not in ("full", "max"))


def service_at(address: str) -> str:
    return address.partition("#")[0].removesuffix("/info.json").rstrip("/")


class PictureRequest(NamedTuple):
    address: str
    box: Box


@dataclass(frozen=True)
class Plan:
    """Requests that together show a box, with so many pixels for each of the full picture's."""

    pieces: list[PictureRequest]
    scale: Fraction

    @property
    def box(self) -> Box:
        return Box(*self.pieces[0].box[:2], *self.pieces[-1].box[2:])


def best_scale(box: Box) -> Fraction:
    scale = min(
        Fraction(limits.IIIF_WIDTH, box.width),
        Fraction(JPEG_SIDE, box.height),
        Fraction(math.isqrt(limits.PIXELS * box.width // box.height) or 1, box.width),
    )
    return min(scale, Fraction(1))


def is_image_information(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and not document.keys() & {"items", "sequences"}
        and all(whole_number(document.get(side)) for side in ("width", "height"))
    )


class ImageService:
    """One picture's service, as its info.json describes it."""

    def __init__(self, address: str, information: Json) -> None:
        # The document's own id is often stale, or names a machine behind a proxy.
        self.address, self._information = address, information
        self.size = whole_number(information["width"]), whole_number(information["height"])
        self._whole = Box(0, 0, *self.size)
        profile = str(next(iter(listed(information.get("profile"))), ""))
        context = f"{information.get('@context')} {information.get('type')} {profile}"
        self._version = 3 if re.search("image/3|Service3", context) else 2
        self._quality = "native" if re.search("image/1|image-api", context) else "default"
        # Version 2 keeps limits and features in its profile.
        parts = [information, *objects(information, "profile")]
        features = str([part.get(name) for part in parts for name in ("extraFeatures", "supports")])
        dynamic = bool(re.search("level[1-9]", profile))
        self._scales = dynamic or "'sizeByW'" in features
        self._crops = self._scales and (dynamic or "'regionByPx'" in features)
        width, height, area = (
            max(whole_number(part.get(name)) for part in parts)
            for name in ("maxWidth", "maxHeight", "maxArea")
        )
        self._widest = width or self.size[0]
        self._tallest = height or width or self.size[1]
        self._largest = area or math.prod(self.size)

    def plans(self, box: Box) -> list[Plan]:
        """The ways to get a box, the best first."""
        wanted = best_scale(box)

        def pixels(plan: Plan) -> Fraction:
            return plan.box.width * plan.box.height * plan.scale**2

        def rank(plan: Plan) -> tuple[float, Fraction, int]:
            enormous = pixels(plan) > ENORMOUS * box.width * box.height * wanted**2
            share = round(min(float(plan.scale / wanted), 1), 3)
            worth = share * (NEARLY if enormous or plan.pieces[1:] else 1)
            return -worth, pixels(plan), len(plan.pieces)

        found = [*self._single(box, wanted), *self._tiled(box, wanted)]
        return sorted((p for p in found if p.pieces and pixels(p) <= limits.PIXELS), key=rank)

    def _single(self, box: Box, wanted: Fraction) -> Iterator[Plan]:
        whole = self._whole
        if self._scales:
            part = box if self._crops else whole
            width = min(self._widest_for(part), math.floor(part.width * wanted)) or 1
            yield Plan([self._piece(part, f"{width},")], Fraction(width, part.width))
        width = self._widest_for(whole) or 1
        largest = "max" if self._version == 3 or width < whole.width else "full"
        yield Plan(
            [PictureRequest(self._request("full", largest), whole)], Fraction(width, whole.width)
        )
        for size in objects(self._information, "sizes")[-MOST_ENTRIES:]:
            w, h = whole_number(size.get("width")), whole_number(size.get("height"))
            if 0 < w <= self._widest and 0 < h <= self._tallest and w * h <= self._largest:
                # Version 2 calls one spelling canonical, and requires the other.
                for spelling in [f"{w},"] * (self._version == 2) + [f"{w},{h}"]:
                    piece = PictureRequest(self._request("full", spelling), whole)
                    yield Plan([piece], Fraction(w, whole.width))

    def _widest_for(self, box: Box) -> int:
        """The widest that a box may be asked for, however the server rounds its height."""
        shape = Fraction(box.width, box.height)
        width = min(box.width, self._widest, math.floor(self._tallest * shape))
        width = min(width, math.isqrt(math.floor(self._largest * shape)))
        return min(width, self._largest // max(1, math.ceil(width / shape)))

    def _tiled(self, box: Box, wanted: Fraction) -> Iterator[Plan]:
        """Only a service that offers tiles is asked for more than fits in one request."""
        tilings = [
            (factor, width, whole_number(tile.get("height")) or width)
            for tile in objects(self._information, "tiles")
            if (width := whole_number(tile.get("width")))
            for factor in map(whole_number, listed(tile.get("scaleFactors")))
            if factor
        ][:MOST_ENTRIES]
        for factor, width, height in tilings:
            yield self._grid(box, self._whole, width * factor, height * factor, Fraction(1, factor))
        if tilings and self._crops:  # such a service can cut far fewer and larger pieces
            scale = min(wanted, Fraction(1, min(tilings)[0]))
            side = min(self._widest, self._tallest, math.isqrt(self._largest))
            step = max(1, math.floor(max(1, side - 2) / scale))
            # Even pieces leave no sliver, whose height the server would round badly.
            across, down = (math.ceil(n / math.ceil(n / step)) for n in (box.width, box.height))
            yield self._grid(box, box, across, down, scale)

    def _grid(self, box: Box, within: Box, across: int, down: int, scale: Fraction) -> Plan:
        """Those cells of a grid over `within` that show some of `box`."""
        lefts = range(box.left - (box.left - within.left) % across, box.right, across)
        tops = range(box.top - (box.top - within.top) % down, box.bottom, down)
        if len(lefts) * len(tops) > limits.IIIF_TILES:
            return Plan([], scale)
        pieces = []
        for top in tops:
            for left in lefts:
                right, bottom = min(left + across, within.right), min(top + down, within.bottom)
                cell = Box(left, top, right, bottom)
                width, height = math.ceil(cell.width * scale), math.ceil(cell.height * scale)
                pieces.append(self._piece(cell, f"{width},{height if self._version == 3 else ''}"))
        return Plan(pieces, scale)

    def _piece(self, box: Box, size: str) -> PictureRequest:
        """In the canonical form, which is the only one that a folder of files can serve."""
        if box != self._whole:
            region = f"{box.left},{box.top},{box.width},{box.height}"
            return PictureRequest(self._request(region, size), box)
        unscaled = "max" if self._version == 3 else "full"
        size = unscaled if whole_number(size) == box.width else size
        return PictureRequest(self._request("full", size), box)

    def _request(self, region: str, size: str) -> str:
        return f"{self.address}/{region}/{size}/0/{self._quality}.jpg"
