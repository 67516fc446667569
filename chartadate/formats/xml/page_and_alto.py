"""PAGE XML and ALTO, from Transkribus and eScriptorium: a page's lines in reading order."""

import re
from dataclasses import dataclass

from chartadate.formats.xml.markup import Element, find_all, local_name


@dataclass(frozen=True)
class TranscribedPage:
    image: str
    text: str


def _in_order(blocks: list[Element], order: list[str], id_name: str) -> list[Element]:
    """Blocks that the reading order leaves out follow the rest, as they stand in the file."""
    rank = {name: position for position, name in enumerate(order)}
    return sorted(blocks, key=lambda block: rank.get(block.get(id_name), len(rank)))


def _index(element: Element) -> float:
    """PAGE's own index, or the one that Transkribus keeps in `custom`."""
    custom = re.search(r"readingOrder\s*\{\s*index:\s*(\d+)", element.get("custom", ""))
    index = element.get("index", "") or (custom[1] if custom else "")
    return float(index) if index.isdecimal() else float("inf")


def _region_order(group: Element) -> list[str]:
    order = []
    for child in sorted((child for child in group if local_name(child)), key=_index):
        order += [child.get("regionRef", ""), *_region_order(child)]
    return order


def _unicode(element: Element) -> str:
    readings = sorted(find_all(element, "TextEquiv"), key=_index)
    return "".join(text.text or "" for r in readings[:1] for text in find_all(r, "Unicode")).strip()


def read_page(root: Element) -> TranscribedPage:
    order = [name for group in find_all(root, "Page/ReadingOrder") for name in _region_order(group)]
    regions = sorted(root.iter("{*}TextRegion", "{*}TableCell"), key=_index)
    lines = []
    for region in _in_order(regions, order, "id"):
        own = [
            _unicode(line) or " ".join(_unicode(word) for word in find_all(line, "Word"))
            for line in sorted(find_all(region, "TextLine"), key=_index)
        ]
        lines += own if any(own) or find_all(region, "TextRegion") else [_unicode(region)]
    image = "".join(page.get("imageFilename", "") for page in find_all(root, "Page")[:1])
    return TranscribedPage(image, "\n".join(filter(None, lines)))


def read_alto(root: Element) -> TranscribedPage:
    order = [reference.get("REF", "") for reference in find_all(root, "ReadingOrder//ElementRef")]
    lines = []
    for block in _in_order(find_all(root, "Layout//TextBlock"), order, "ID"):
        for line in _in_order(find_all(block, "TextLine"), order, "ID"):
            text = " ".join(string.get("CONTENT", "") for string in find_all(line, "String"))
            lines.append(text.strip() + ("-" if find_all(line, "HYP") else ""))
    names = find_all(root, "Description/sourceImageInformation/fileName")
    image = (names[0].text or "").strip() if names else ""
    return TranscribedPage(image, "\n".join(filter(None, lines)))
