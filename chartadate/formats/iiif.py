"""IIIF Presentation 2 and 3. A manifest is one charter, and its canvases are the pages."""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any

from chartadate.formats import limits
from chartadate.formats.marked_dates import marked_date
from chartadate.formats.records import CharterRecord, FormatError, Problem, Reading, WebImage
from chartadate.formats.tables.columns import match_columns

WIDEST_REQUEST = 4000
SAFE_WIDTH = 1200  # for servers that refuse larger sizes
Json = dict[str, Any]


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _objects(parent: Json, *names: str) -> list[Json]:
    return [item for name in names for item in _list(parent.get(name)) if isinstance(item, dict)]


def _id(item: Json) -> str:
    value = item.get("id") or item.get("@id")
    return _words(value, markup=False) if isinstance(value, str) else ""


def _type(item: Json) -> str:
    return str(item.get("type") or item.get("@type") or "").rpartition(":")[2].strip().title()


def _words(value: Any, *, markup: bool = True) -> str:
    """A label or value of either version as plain text, in English if there is a choice."""
    if isinstance(value, dict):
        value = value.get("@value") or value.get("en") or next(iter(value.values()), "")
    parts = _list(value)
    if tagged := [part for part in parts if isinstance(part, dict)]:
        english = [part for part in tagged if part.get("@language") == "en"]
        parts = [(english or tagged)[0].get("@value", "")]
    text = "; ".join(str(part) for part in parts if isinstance(part, str | int | float))
    if markup and re.search(r"</\w+>|<br\s*/?>", text):
        text = html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"<br\s*/?>|</p>", "\n", text)))
    return text.encode(errors="replace").decode().strip()


def is_iiif(document: Any) -> bool:
    return isinstance(document, dict) and _type(document) in ("Manifest", "Collection")


def read_iiif(
    document: Any, label: str, fetch: Callable[[str], Any], on_share: Callable[[float], None]
) -> Iterator[Reading]:
    """The charters of a manifest, or of a collection, whose members `fetch` brings."""
    seen: set[str] = set()

    def read(item: Any, label: str, depth: int, start: float, span: float) -> Iterator[Reading]:
        if not is_iiif(item):
            raise FormatError("This is not a IIIF manifest or collection.")
        if _type(item) == "Manifest":
            yield read_manifest(item, label)
            return
        if depth >= limits.IIIF_DEPTH:
            raise FormatError(f"Collections are nested more than {limits.IIIF_DEPTH} deep.")
        members = _objects(item, "items", "members", "collections", "manifests")
        # Version 2 may spread a long collection over pages, each of which names the next.
        page = item
        while following := _list(page.get("next") or page.get("first")):
            address = _id(following[0]) if isinstance(following[0], dict) else str(following[0])
            if address in seen or len(members) + len(seen) > limits.IIIF_MANIFESTS:
                break
            seen.add(address)
            if not is_iiif(page := fetch(address)):
                raise FormatError(f"{address} is not a page of a IIIF collection.")
            members += _objects(page, "members", "collections", "manifests")
        if len(seen) + len(members) > limits.IIIF_MANIFESTS:
            raise FormatError(f"The collection has more than {limits.IIIF_MANIFESTS:,} members.")
        if not members:
            yield Problem(label, None, "", "The collection is empty.", left_out=depth == 0)
        for done, member in enumerate(members):
            address, part = _id(member), span / len(members)
            if address and address in seen:
                continue
            seen.add(address)
            on_share(start + done * part)
            try:
                whole = _objects(member, "items", "sequences", "manifests")
                content = member if whole else fetch(address)
                yield from read(content, address, depth + 1, start + done * part, part)
            except FormatError as error:
                yield Problem(address or label, None, "", str(error))

    return read(document, label, 0, 0, 1)


def read_manifest(manifest: Json, label: str) -> CharterRecord:
    pages, missing = manifest_pages(manifest)
    metadata = {
        "title": _words(manifest.get("label")),
        "summary": _words(manifest.get("summary") or manifest.get("description")),
        "licence": _words(manifest.get("rights") or manifest.get("license")),
        "credit": _words(manifest.get("attribution")),
    }
    for statement in _objects(manifest, "requiredStatement"):
        metadata["credit"] = _words(statement.get("value"))
    described = {
        " ".join(_words(entry.get("label")).split()): _words(entry.get("value"))
        for entry in _objects(manifest, "metadata")[: limits.COLUMNS]
    }
    columns = match_columns(list(described), {})
    date, text, language, place = (
        described.pop(columns[field]) if field in columns else ""
        for field in ("date", "text", "language", "place")
    )
    dated = marked_date(date, point=_words(manifest.get("navDate")))
    return CharterRecord(
        _id(manifest) or label,
        date=dated.wording,
        years=dated.years,
        text=text or _transcription(manifest),
        language=language,
        place=place,
        web_images=tuple(pages),
        metadata={k: v for k, v in (metadata | described | dated.metadata).items() if k and v},
        note=f"The manifest has no image for {', '.join(missing[:10])}." if missing else "",
        file=label,
    )


def _canvases(manifest: Json) -> list[Json]:
    sequences = _objects(manifest, "sequences")
    return _objects(sequences[0], "canvases") if sequences else _objects(manifest, "items")


def manifest_pages(manifest: Any) -> tuple[list[WebImage], list[str]]:
    """The image of each canvas, and the names of the canvases that have none."""
    if not is_iiif(manifest) or _type(manifest) != "Manifest":
        raise FormatError("This is not a IIIF manifest.")
    canvases = _canvases(manifest)
    if len(canvases) > limits.PAGES_OF_A_CHARTER:
        raise FormatError(f"The manifest has more than {limits.PAGES_OF_A_CHARTER:,} pages.")
    pages, missing, kinds = [], [], set()
    for number, canvas in enumerate(canvases, 1):
        name = _words(canvas.get("label")) or f"Page {number}"
        painted = [a for page in _objects(canvas, "items") for a in _objects(page, "items")]
        bodies = [
            body
            for annotation in painted + _objects(canvas, "images")
            for given in _objects(annotation, "body", "resource")
            for body in _objects(given, "default", "items", "item") or [given]
        ]
        kinds |= {_type(body) for body in bodies}
        if image := next(filter(None, (_image(body, name) for body in bodies)), None):
            pages.append(image)
        else:
            missing.append(f"'{name}'")
    if not pages:
        other = " It holds only audio or video." if kinds & {"Sound", "Audio", "Video"} else ""
        raise FormatError(f"The manifest has no images.{other}")
    return pages, missing


def _image(body: Json, name: str) -> WebImage | None:
    picture = next(iter(_objects(body, "source", "full")), body)
    if _type(picture) not in ("Image", ""):
        return None
    given = _id(picture)
    width, height = _pixels(picture.get("width")), _pixels(picture.get("height"))
    addresses = [given]
    for service in _objects(picture, "service"):
        kind = f"{service.get('profile')} {service.get('@context')} {_type(service)}".lower()
        if not re.search(r"level\d|image", kind) or "level0" in kind or not _id(service):
            continue
        sized, safe = (
            f"{_id(service).rstrip('/')}/full/{min(width or size, size)},/0/default.jpg"
            for size in (WIDEST_REQUEST, SAFE_WIDTH)
        )
        # Many manifests give a thumbnail's address, or that of an enormous master.
        suitable = re.search(r"/full/(max|full)/", given) and width <= WIDEST_REQUEST
        addresses = [given, sized, safe] if suitable else [sized, given, safe]
        break
    addresses = list(dict.fromkeys(filter(None, addresses)))
    if not addresses:
        return None
    selector = next(iter(_objects(body, "selector")), {})
    turn = re.fullmatch(r"\d{1,3}(\.\d+)?", str(selector.get("rotation", "")))
    return WebImage(
        addresses[0],
        name,
        fallbacks=addresses[1:],
        region=_region(str(selector.get("region") or selector.get("value")), width, height),
        rotation=float(turn[0]) if turn else 0,
    )


def _pixels(value: Any) -> int:
    digits = re.match(r"\d{1,9}", str(value))
    return int(digits[0]) if digits else 0


def _region(given: str, width: int, height: int) -> list[float]:
    number = r"(\d{1,9}(?:\.\d+)?)"
    match = re.fullmatch(rf"(?:xywh=)?(pct:|percent:)?{','.join([number] * 4)}", given)
    if match and match[1]:
        width = height = 100
    if not match or width <= 0 or height <= 0:
        return []
    x, y, w, h = map(float, match.groups()[1:])
    return [x / width, y / height, (x + w) / width, (y + h) / height]


def _transcription(manifest: Json) -> str:
    return "\n".join(
        _words(body.get("value"))
        for canvas in _canvases(manifest)
        for page in _objects(canvas, "annotations")
        for annotation in _objects(page, "items")
        if "supplementing" in _list(annotation.get("motivation"))
        for body in _objects(annotation, "body")[:1]
    )
