"""The running text of TEI and CEI: what the scribe wrote, without the editor's apparatus."""

import re
from collections.abc import Iterator
from typing import Any

Element = Any  # lxml's

EDITORS_OWN = {
    *("note", "witDetail", "del", "head", "figure", "fw", "index", "bibl", "listBibl", "listWit"),
    *("wit", "argument", "desc", "certainty", "metamark", "sup", "front", "back", "listApp"),
}
EDITORS_PARTS = re.compile(
    r"translat|tradu|[üu]e?bersetz|abstract|summary|regest|analys|comment|apparat|note|biblio"
    r"|tradition|introduc",
    re.IGNORECASE,
)
BLOCKS = {"p", "ab", "div", "l", "lg", "item", "row", "pTenor", "opener", "closer", "line"}
BREAKS = {"lb", "pb", "cb"}
# Of alternatives, the scribe's spelling, with abbreviations expanded.
PREFERRED = ("lem", "orig", "sic", "expan")
JOIN = "\0"  # XML cannot hold it, so it can mark a word that runs over a line's end


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def find_all(parent: Element, path: str) -> list[Element]:
    """The elements at a path such as `a//b`, in any namespace."""
    return list(parent.iterfind(re.sub(r"\b(?=[A-Za-z])", "{*}", path)))


def first(parent: Element, *paths: str) -> Element | None:
    """The first element at the first path that has one with text or attributes."""
    found = (element for path in paths for element in find_all(parent, path))
    return next((element for element in found if element.attrib or words(element)), None)


def words(element: Element | None) -> str:
    return " ".join(running_text(element).split())


def words_at(parent: Element, *paths: str) -> str:
    found = (words(element) for path in paths for element in find_all(parent, path))
    return next(filter(None, found), "")


def running_text(element: Element | None) -> str:
    if element is None:
        return ""
    parts = "".join(_parts(element)).split(JOIN)
    text = "".join([*(part.strip().removesuffix("-") for part in parts[:-1]), parts[-1].strip()])
    lines = (" ".join(filter(None, line.split(" "))) for line in text.split("\n"))
    # Indented markup leaves a space between a name's end and its comma.
    return re.sub(r" (?=[,.](?:\s|$)(?!\.))(?<![.,] )", "", "\n".join(filter(None, lines)))


def _spaces(text: str | None) -> str:
    return re.sub(r"[\t\r\n]", " ", text or "")


def _parts(element: Element) -> Iterator[str]:
    name = local_name(element)
    if name in ("choice", "app", "rdgGrp"):
        options = [child for child in element if local_name(child) not in {"", *EDITORS_OWN}]
        options.sort(key=lambda child: local_name(child) not in PREFERRED)
        if options:
            yield from _parts(options[0])
        return
    yield _spaces(element.text)
    for child in element:
        name = local_name(child)
        if name in BREAKS:
            yield JOIN if child.get("break") == "no" else "\n"
        elif name == "gap":
            yield "[...]"
        elif name == "space":
            yield " "
        elif name and not _is_editors(child, name):
            edge = "\n" if name in BLOCKS else " " if name == "cell" else ""
            yield edge
            yield from _parts(child)
            yield edge
        yield _spaces(child.tail)


def _is_editors(element: Element, name: str) -> bool:
    if name in EDITORS_OWN or (name == "am" and local_name(element.getparent()) == "expan"):
        return True
    is_part = name in BLOCKS or name.startswith("div")
    return is_part and bool(EDITORS_PARTS.search(element.get("type", "")))
