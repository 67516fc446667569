"""Fetching the best picture that an archive allows of a page, in the fewest requests."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from chartadate.formats import limits
from chartadate.formats.encodings import parse_json
from chartadate.formats.iiif import pictures
from chartadate.formats.iiif.image_service import (
    NEARLY,
    SAFE_WIDTH,
    ImageService,
    Plan,
    asked_width,
    best_scale,
    is_image_information,
    is_scaled,
    request_in,
)
from chartadate.formats.iiif.regions import Box, box_of, counts_pixels
from chartadate.formats.records import CanvasImage, FormatError
from chartadate.sources.downloads import Downloader, FetchError

MOST_PLANS = 4
BUSY = (429, 503)  # a smaller picture is no answer to these


class Picture(NamedTuple):
    content: bytes
    width: int  # before it was turned; 0 if nobody has looked
    small: bool = False  # because the server refused the larger ones


def finished(image: CanvasImage, content: bytes) -> Picture:
    """The page in a file that shows the whole picture."""
    if not (image.service or image.cuts or image.rotation or image.mirrored):
        return Picture(content, 0)
    sent = pictures.size_of(content)
    size = image.size if all(image.size) else sent
    whole, box = Box(0, 0, *size), box_of(image.cuts, size)
    return Picture(pictures.as_page(content, whole, box, image), sent[0] * box.width // whole.width)


@dataclass
class WebPictures:
    downloader: Downloader
    # Where a manifest's "whole picture" has once fallen short, info.json is asked first.
    _limited_hosts: set[str] = field(default_factory=set)

    def fetch(
        self, image: CanvasImage, on_request: Callable[[], None], information: Any = None
    ) -> Picture:
        """`information` is the service's info.json, if that is at hand."""
        attempts = _Attempts(self.downloader, image, on_request)
        host = "/".join(image.service.split("/")[:3])
        if _is_whole_as_given(image) and host not in self._limited_hosts:
            attempts.try_address(image.address)
            if attempts.best and attempts.best.width >= box_of(image.cuts, image.size).width:
                return attempts.best
            self._limited_hosts.add(host)
        if image.service:
            information = information or attempts.information()
        if is_image_information(information):
            attempts.try_service(ImageService(image.service, information))
        for address in _addresses(attempts.image):
            if not attempts.best:
                attempts.try_address(address)
        return attempts.result()


def _is_whole_as_given(image: CanvasImage) -> bool:
    """Whether the manifest's own address should give all that info.json could lead to."""
    fits = max(SAFE_WIDTH, image.canvas_width) <= image.size[0] <= limits.IIIF_WIDTH
    unscaled = request_in(image.address) and not is_scaled(image.address)
    return bool(image.service and unscaled and fits and all(image.size) and not image.finished)


def _addresses(image: CanvasImage) -> Iterator[str]:
    """The manifest's addresses, with what may be a thumbnail last."""
    enough = min(SAFE_WIDTH, max(image.size[0], image.canvas_width) or SAFE_WIDTH)

    def may_be_small(address: str) -> bool:
        if not request_in(address):
            return address != image.address
        return is_scaled(address) and asked_width(address) < enough

    # Pixels cannot be counted in a scaled picture without knowing the size of the full one.
    unplaced = not all(image.size) and any(
        counts_pixels(region) and not width for region, width, _ in image.cuts
    )
    for address in sorted([image.address, *image.fallbacks], key=may_be_small):
        if address == image.finished or not (image.service and unplaced and is_scaled(address)):
            yield address


@dataclass
class _Attempts:
    """The requests for one page, and the best picture that they have brought."""

    downloader: Downloader
    image: CanvasImage
    on_request: Callable[[], None]
    best: Picture | None = None
    _refusal: FetchError | None = None
    _tried: set[str] = field(default_factory=set)

    def information(self) -> Any:
        address = f"{self.image.service}/info.json"
        try:
            # Some servers say 500 for what they do not have.
            content = self.downloader.read(address, limits.MANIFEST_BYTES, final=(500,))
        except FetchError as error:
            if error.status in BUSY:
                raise
            return None
        finally:
            self.downloader.skip_pause()
        with suppress(FormatError):  # a web page, or a picture
            return parse_json(content)
        return None

    def try_service(self, service: ImageService) -> None:
        self.image = replace(self.image, size=service.size)
        box = box_of(self.image.cuts, service.size)
        wanted = best_scale(box)
        for plan in service.plans(box)[:MOST_PLANS]:
            width = box.width * min(plan.scale, wanted)
            # Some servers send less than they promise, and say nothing.
            if not self.best or self.best.width < NEARLY * width:
                fetch = partial(self._by_plan, plan, box)
                self._try(plan.pieces[0].address, fetch, lesser=plan.scale < wanted)

    def try_address(self, address: str) -> None:
        image = self.image
        if address == image.finished:
            image = replace(image, cuts=(), rotation=0, mirrored=False)
        lesser = asked_width(address) < SAFE_WIDTH
        self._try(address, lambda: finished(image, self._read(address)), lesser=lesser)

    def result(self) -> Picture:
        if self.best:
            return self.best
        raise self._refusal or FormatError(
            f"{self.image.service} does not tell its picture's size, so no region can be cut."
        )

    def _try(self, address: str, fetch: Callable[[], Picture], *, lesser: bool) -> None:
        if address in self._tried:
            return
        self._tried.add(address)
        try:
            picture = fetch()
        except FetchError as error:
            if error.status in BUSY or not error.status:
                raise
            self._refusal = self._refusal or error
        else:
            if not self.best or picture.width > self.best.width:
                small = bool(self._refusal) and lesser and 0 < picture.width < SAFE_WIDTH
                self.best = picture._replace(small=small)

    def _by_plan(self, plan: Plan, box: Box) -> Picture:
        contents = (self._read(piece.address) for piece in plan.pieces)
        sent = pictures.joined(plan, contents) if plan.pieces[1:] else next(contents)
        width = pictures.size_of(sent)[0] if isinstance(sent, bytes) else sent.width
        page = pictures.as_page(sent, plan.box, box, self.image)
        return Picture(page, width * box.width // plan.box.width)

    def _read(self, address: str) -> bytes:
        self.on_request()
        return self.downloader.read(address, limits.IMAGE_BYTES)
