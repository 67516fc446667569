"""PAGE XML and ALTO, from Transkribus and eScriptorium: a page's lines in reading order."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from operator import itemgetter

from chartadate.formats.xml.markup import Element, find_all, local_name

UNPLACED = float("inf")
CELL_ROLE = ("rowIndex", "columnIndex")


@dataclass(frozen=True)
class TranscribedPage:
    image: str
    text: str
    transkribus_id: str = ""  # of its document
    export_day: str = ""  # eScriptorium names no document, but stamps the pages as it exports one


def _index(element: Element) -> float:
    """PAGE's own index, or the one that Transkribus keeps in `custom`."""
    custom = re.search(r"readingOrder\s*\{\s*index:\s*(\d+)", element.get("custom", ""))
    return _number(element.get("index") or (custom and custom[1]))


def _number(digits: str | None) -> float:
    return float(digits) if digits and digits.isdecimal() else UNPLACED


def _region_order(group: Element) -> list[str]:
    order: list[str] = []
    for child in sorted((child for child in group if local_name(child)), key=_index):
        order += filter(None, [child.get("regionRef"), *_region_order(child)])
    return order


def _unicode(element: Element) -> str:
    readings = sorted(find_all(element, "TextEquiv"), key=_index)
    return "".join(text.text or "" for r in readings[:1] for text in find_all(r, "Unicode")).strip()


def _cell(region: Element) -> list[float]:
    """Its row and column, as Transkribus writes them or as PAGE does since 2018."""
    roles = find_all(region, "Roles/TableCellRole")
    row, column = map(roles[0].get, CELL_ROLE) if roles else map(region.get, ("row", "col"))
    return [_number(row), _number(column)]


def _lines(region: Element) -> list[str]:
    return [
        _unicode(line) or " ".join(_unicode(word) for word in find_all(line, "Word"))
        for line in sorted(find_all(region, "TextLine"), key=_index)
    ]


def _texts(
    region: Element, rank: Mapping[str, int], place: float = UNPLACED
) -> list[tuple[float, str]]:
    """The lines within a region, each with its own or its parent's place in the reading order."""
    parts = [child for child in region if local_name(child).endswith(("Region", "TableCell"))]
    if place == UNPLACED and local_name(region) != "Page":  # the order may name only some cells
        place = min((rank.get(part.get("id"), UNPLACED) for part in parts), default=UNPLACED)
    texts = [(place, line) for line in _lines(region) if line.strip()]
    for part in sorted(parts, key=lambda part: (_cell(part), _index(part))):
        texts += _texts(part, rank, rank.get(part.get("id"), place))
    return texts or [(place, text) for text in [_unicode(region)] if text]


def read_page(root: Element) -> TranscribedPage:
    page = next(iter(find_all(root, "Page")), root)
    order = [name for group in find_all(page, "ReadingOrder") for name in _region_order(group)]
    # Transkribus may leave a table out of the list, but its index still keeps the table's place.
    for region in sorted(find_all(page, "TableRegion"), key=_index):
        if _index(region) < len(order) and region.get("id") not in order:
            order.insert(int(_index(region)), region.get("id", ""))
    texts = _texts(page, {name: place for place, name in enumerate(order)})
    transkribus = find_all(root, "Metadata/TranskribusMetadata")
    return TranscribedPage(
        page.get("imageFilename", ""),
        "\n".join(text for _, text in sorted(texts, key=itemgetter(0))),
        transkribus[0].get("docId", "") if transkribus else "",
        _export_day(root),
    )


def _export_day(root: Element) -> str:
    creator, created = (
        root.findtext(f"{{*}}Metadata/{{*}}{name}", "").strip() for name in ("Creator", "Created")
    )
    return created[:10] if creator.lower() == "escriptorium" else ""


def read_alto(root: Element) -> TranscribedPage:
    references = (each.get("REF", "") for each in find_all(root, "ReadingOrder//ElementRef"))
    rank = {name: place for place, name in enumerate(" ".join(references).split())}

    def place(line: Element) -> float:
        """Its own, else its block's or its table's. What has none follows the rest."""
        kin = (line, *line.iterancestors())
        return next((rank[each.get("ID")] for each in kin if each.get("ID") in rank), UNPLACED)

    lines = []
    for line in sorted(find_all(root, "Layout//TextLine"), key=place):
        text = " ".join(string.get("CONTENT", "") for string in find_all(line, "String"))
        lines.append(text.strip() + ("-" if find_all(line, "HYP") else ""))
    names = find_all(root, "Description/sourceImageInformation/fileName")
    image = (names[0].text or "").strip() if names else ""
    return TranscribedPage(image, "\n".join(filter(None, lines)))
