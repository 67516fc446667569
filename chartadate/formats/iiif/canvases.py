"""The pictures that a manifest paints on its canvases, and how each is to be cut and turned."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from chartadate.formats import limits
from chartadate.formats.iiif.image_service import (
    SAFE_WIDTH,
    Request,
    asked_width,
    request_in,
    service_at,
)
from chartadate.formats.iiif.regions import Cut, numbers_of, region_in
from chartadate.formats.iiif.values import (
    Json,
    id_of,
    listed,
    objects,
    type_of,
    whole_number,
    words,
)
from chartadate.formats.records import CanvasImage, FormatError, WebImage

DEEPEST_SELECTOR = 10


def canvases_of(manifest: Json) -> list[Json]:
    sequences = objects(manifest, "sequences")
    return objects(sequences[0], "canvases") if sequences else objects(manifest, "items")


def alternatives(parent: Json, *names: str) -> list[Json]:
    """The objects under these names, with each choice opened and its default first."""
    return [
        item
        for given in objects(parent, *names)
        for item in objects(given, "default", "items", "item") or [given]
    ]


def manifest_pages(manifest: Any) -> tuple[list[WebImage], list[str]]:
    """The images of the canvases, and the names of the canvases that have none."""
    if not isinstance(manifest, dict) or type_of(manifest) != "Manifest":
        raise FormatError("This is not a IIIF manifest.")
    pages: list[WebImage] = []
    missing, kinds = [], set()
    for number, canvas in enumerate(canvases_of(manifest), 1):
        name = words(canvas.get("label")) or f"Page {number}"
        painted = [a for page in objects(canvas, "items") for a in objects(page, "items")]
        placed = []
        for annotation in painted + objects(canvas, "images"):
            bodies = alternatives(annotation, "body", "resource")
            kinds |= {type_of(body) for body in bodies}
            images = (_image(body, annotation, canvas, name) for body in bodies)
            if image := next(filter(None, images), None):
                placed.append((annotation, image))
        if not placed:
            missing.append(f"'{name}'")
        if len(pages) + len(placed) > limits.PAGES_OF_A_CHARTER:
            raise FormatError(f"The manifest has more than {limits.PAGES_OF_A_CHARTER:,} pages.")
        pages += _without_overlays(placed) if placed[1:] else [image for _, image in placed]
    if not pages:
        other = " It holds only audio or video." if kinds & {"Sound", "Audio", "Video"} else ""
        raise FormatError(f"The manifest has no images.{other}")
    return pages, missing


def _place(annotation: Json) -> list[float]:
    """Where on its canvas a picture goes, as x, y, width and height. That does not cut it."""
    target = next(iter(listed(annotation.get("target") or annotation.get("on"))), "")
    selectors = _selectors(target) if isinstance(target, dict) else []
    wordings = [id_of(target), *(str(selector.get("value")) for selector in selectors)]
    return next(filter(None, (numbers_of(region_in(each)) for each in wordings)), [])


def _without_overlays(painted: list[tuple[Json, WebImage]]) -> list[WebImage]:
    """Pictures side by side are a page each. A detail laid over a larger one is not."""
    placed = [(_place(annotation), image) for annotation, image in painted]
    if whole := [image for place, image in placed if not place]:
        return whole[:1]
    (left, top, width, height), largest = max(placed, key=lambda pair: pair[0][2] * pair[0][3])
    return [
        image
        for (x, y, w, h), image in placed
        if image is largest or not (0 < x + w / 2 - left < width and 0 < y + h / 2 - top < height)
    ]


def _image(body: Json, annotation: Json, canvas: Json, name: str) -> WebImage | None:
    source = next(iter(listed(body.get("source") or body.get("full"))), body)
    picture = source if isinstance(source, dict) else {"id": source}
    kind = type_of(picture)
    if kind not in ("Image", "Stillimage", "") and not kind.startswith("Imageservice"):
        return None
    given = id_of(picture)
    size = whole_number(picture.get("width")), whole_number(picture.get("height"))
    request = request_in(given)
    service, scales = _service(picture, request)
    addresses = _addresses(given, service if scales else "", size[0])
    if not (addresses := addresses or ([f"{service}/info.json"] if service else [])):
        return None
    image = CanvasImage(
        addresses[0],
        name,
        fallbacks=addresses[1:],
        service=service,
        size=size,
        canvas_width=whole_number(canvas.get("width")),
    )
    if "selector" in body or "#" in given or (request and not request.is_plain):
        image = _selected(image, given, request, list(_selectors(body)))
    if turn := _styled_turn(body, annotation):
        image = replace(image, rotation=(image.rotation + turn) % 360)
    if image.service or image.cuts or image.mirrored:
        return image
    return WebImage(image.address, name, rotation=image.rotation)


def _service(picture: Json, request: Request | None) -> tuple[str, bool]:
    """The address of the picture's image service, and whether that claims to scale."""
    for service in listed(picture.get("service")) or ([] if request else [picture]):
        described = service if isinstance(service, dict) else {"type": "ImageService"}
        kind = f"{described.get('profile')} {described.get('@context')} {type_of(described)}"
        if id_of(service) and re.search(r"level\d|imageservice|api/image|image-api", kind, re.I):
            return service_at(id_of(service)), "level0" not in kind
    # A service may go unnamed, or without a profile, and still show in the picture's address.
    return (request.service, False) if request else ("", False)


def _addresses(given: str, service: str, width: int) -> list[str]:
    """Where a service does not describe itself. A charter is known again by the first."""
    if not service:
        return [given] if given else []
    sized, safe = (
        f"{service}/full/{min(width or size, size)},/0/default.jpg"
        for size in (limits.IIIF_WIDTH, SAFE_WIDTH)
    )
    # Many manifests give a thumbnail's address, or that of an enormous master.
    suitable = re.search(r"/full/(max|full)/", given) and width <= limits.IIIF_WIDTH
    addresses = [given, sized, safe] if suitable else [sized, given, safe]
    return list(dict.fromkeys(filter(None, addresses)))


def _selectors(resource: Json) -> Iterator[Json]:
    """Of several selectors for one part, the first that is understood; then those refining it."""
    found = alternatives(resource, "selector")
    for _ in range(DEEPEST_SELECTOR):
        known = [s for s in found if "rotation" in s or region_in(_wording(s))]
        if not known:
            return
        yield known[0]
        found = alternatives(known[0], "refinedBy")


def _wording(selector: Json) -> str:
    return str(selector.get("region") or selector.get("value"))


def _selected(
    image: CanvasImage, given: str, request: Request | None, selectors: list[Json]
) -> CanvasImage:
    """Apply the region and rotation of the picture's own address, its fragment and selectors."""
    own_region = region_in(request.region) if request else ""
    turn = request.rotation if request else "0"
    # Fragments count in the pixels of the file, and the Image API in those of the full picture.
    fragments = [region_in(given), *(region_in(str(s.get("value"))) for s in selectors)]
    fragments = list(filter(None, fragments))
    regions = [region for s in selectors if (region := region_in(str(s.get("region"))))]
    if request and not request.is_plain:
        if fragments or unquote(request.service) != unquote(image.service):
            image = replace(image, address=given, fallbacks=(), service="")
            turn = "0"
        else:
            image = replace(image, finished=given, size=image.size if regions else (0, 0))
            regions = regions or list(filter(None, [own_region]))
    cuts = [Cut(region) for region in regions]
    for region in fragments:
        cuts.append(Cut(region) if cuts else Cut(region, *_file_size(image, given, region)))
    if fragments and numbers_of(fragments[0])[2:] == list(image.size):
        image = replace(image, size=(0, 0))
    turn = next((str(s["rotation"]) for s in selectors if "rotation" in s), turn)
    degrees = re.fullmatch(r"!?(\d{1,3}(?:\.\d+)?)", turn)
    rotation = float(degrees[1]) if degrees and turn != "0" else 0
    return replace(image, cuts=cuts, rotation=rotation, mirrored=turn.startswith("!"))


def _file_size(image: CanvasImage, given: str, region: str) -> tuple[int, int]:
    """A manifest may state the size of the fragment, which says nothing of the file's."""
    width, height = image.size
    if width and numbers_of(region)[2:] != [width, height]:
        return width, height
    return asked_width(given), 0


def _styled_turn(body: Json, annotation: Json) -> float:
    for sheet in objects(annotation, "stylesheet"):
        style = re.escape(words(body.get("styleClass") or body.get("style")))
        rule = rf"\.{style}\s*\{{[^{{}}]*?rotate\((-?\d{{1,3}}(?:\.\d+)?)deg\)"
        if turn := re.search(rule, words(sheet.get("value") or sheet.get("chars"))):
            return float(turn[1])
    return 0


def as_canvas_image(image: WebImage) -> CanvasImage:
    """A catalogue's address may have a fragment too, and an earlier release's a region."""
    if isinstance(image, CanvasImage):
        return image
    cuts = [Cut(region)] if (region := region_in(image.address)) else []
    if image.region:
        left, top, right, bottom = (100 * min(share, 1) for share in image.region)
        cuts.append(Cut(f"pct:{left:f},{top:f},{right - left:f},{bottom - top:f}"))
    return CanvasImage(
        image.address, image.name, fallbacks=image.fallbacks, rotation=image.rotation, cuts=cuts
    )
