"""The running text of TEI and CEI: what the scribe wrote, without the editor's apparatus."""

import re
from collections.abc import Callable, Container, Iterator
from functools import cache, lru_cache
from typing import Any

from chartadate.formats.records import CharterRecord
from chartadate.text.words import HYPHENS

Element = Any  # lxml's
# Gives a record the images that (address or path, page's name) pairs point to.
WithImages = Callable[[CharterRecord, list[tuple[str, str]]], CharterRecord]

XML = "{http://www.w3.org/XML/1998/namespace}"
EDITORS_OWN = {
    *("note", "witDetail", "del", "head", "figure", "fw", "index", "bibl", "listBibl", "listWit"),
    *("wit", "argument", "desc", "certainty", "metamark", "sup", "front", "back", "listApp"),
    *("comment", "noteGrp", "docDate", "msDesc", "interp", "interpGrp", "gloss", "stamp"),
}
DIVISIONS = {"div", *(f"div{depth}" for depth in range(8))}
BLOCKS = {"p", "ab", "l", "lg", "item", "row", "pTenor", "opener", "closer", "line", *DIVISIONS}
BREAKS = {"lb", "pb", "cb"}
# Of alternatives, the scribe's spelling, with abbreviations expanded.
PREFERRED = ("lem", "orig", "sic", "expan", "ex")
JOIN = "\0"  # XML cannot hold it, so it can mark where a word goes on
_JOINT = re.compile(rf"(?<![\s\0])[{HYPHENS}]?\s*+(?:[{HYPHENS}]\s*+)?\0[\s\0]*+[{HYPHENS}]?")
_INDENTATION = re.compile(r"(?<!\s)[ \t]*+[\r\n]\s*+")
_IN_WORD = re.compile(r"hyph|in.?word|word.?div|no.?break", re.IGNORECASE)
_PLACEHOLDERS = {"nil", "empty", "none", "null", "unknown", "und", "zxx", "n/a", "xxx", "?", "-"}


def local_name(element: Element) -> str:
    return _without_namespace(element.tag)


@lru_cache(1024)
def _without_namespace(tag: object) -> str:
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


@cache
def _in_any_namespace(path: str) -> str:
    return re.sub(r"\b(?=[A-Za-z])", "{*}", path)


def find_all(parent: Element, path: str) -> list[Element]:
    """The elements at a path such as `a//b`, in any namespace."""
    return list(parent.iterfind(_in_any_namespace(path)))


def first(parent: Element, *paths: str) -> Element | None:
    """The first element at the first path that has one with text or attributes."""
    found = (element for path in paths for element in find_all(parent, path))
    return next((element for element in found if element.attrib or words(element)), None)


def stated(value: str) -> str:
    """Without what editions write where they have nothing to say."""
    return "" if value.strip().lower() in _PLACEHOLDERS else value


def words(element: Element | None) -> str:
    return " ".join(running_text(element).split())


def words_at(parent: Element, *paths: str) -> str:
    found = (stated(words(element)) for path in paths for element in find_all(parent, path))
    return next(filter(None, found), "")


def running_text(element: Element | None, without: Container[Element] = ()) -> str:
    if element is None:
        return ""
    text = "".join(_parts(element, without, in_word=False))
    if JOIN in text:
        text = _JOINT.sub("", text).replace(JOIN, "")
    lines = (" ".join(filter(None, line.split(" "))) for line in text.strip().split("\n"))
    # Indented markup leaves a space between a name's end and its comma.
    return re.sub(r" (?=[,.](?:\s|$)(?!\.))(?<![.,] )", "", "\n".join(filter(None, lines)))


def _parts(element: Element, without: Container[Element], in_word: bool) -> Iterator[str]:
    name = local_name(element)
    if name in ("choice", "app", "rdgGrp"):
        options = [child for child in element if local_name(child) not in EDITORS_OWN]
        options.sort(key=lambda child: local_name(child) not in PREFERRED)
        # An apparatus that points at its lemma only repeats words that stand in the text.
        if options and not {"from", "loc"} & set(element.attrib):
            yield from _parts(options[0], without, in_word)
        return
    in_word = in_word or name in ("w", "subst")
    if not len(element):
        yield _spaced(element.text, in_word)
        return
    # Where an element holds nothing but elements, the line breaks at its ends are a formatter's.
    padded = not (element.text or "").strip() and not any((c.tail or "").strip() for c in element)
    yield _spaced(element.text, in_word or padded)
    for child in element:
        if child not in without:
            yield from _child_parts(child, without, in_word)
        following = child.getnext()
        if following is None:
            yield _spaced(child.tail, in_word or padded)
        elif child.tail:
            replaced = local_name(child) == "del" and local_name(following) == "add"
            yield _spaced(child.tail, in_word or (replaced and child.tail.isspace()))


def _child_parts(child: Element, without: Container[Element], in_word: bool) -> Iterator[str]:
    name = local_name(child)
    if name in BREAKS:
        look = child.get("type", "") + child.get("rend", "")
        yield JOIN if in_word or child.get("break") == "no" or _IN_WORD.search(look) else "\n"
    elif name == "gap":
        yield "[...]"
    elif name == "space":
        yield " "
    elif name == "w" and not in_word:
        join = child.get("join")
        yield JOIN if child.get("part") in ("M", "F") or join in ("left", "both") else " "
        yield from _parts(child, without, in_word)
        yield JOIN if join in ("right", "both") else ""
    elif _is_scribes(child, name):
        edge = "\n" if name in BLOCKS else " " if name in ("cell", "s") else ""
        yield edge
        yield from _parts(child, without, in_word)
        yield edge


def _is_scribes(element: Element, name: str) -> bool:
    if name == "del":
        return local_name(element.getparent()) == "restore"
    if name == "am":  # the mark gives way to its expansion
        beside = (element.getparent(), element.getnext(), element.getprevious())
        return not any(e is not None and local_name(e) in ("expan", "ex") for e in beside)
    return name not in EDITORS_OWN


def _spaced(text: str | None, unindented: bool) -> str:
    text = _INDENTATION.sub("", text) if text and unindented else text or ""
    return text.replace("\n", " ").replace("\t", " ").replace("\r", " ")
