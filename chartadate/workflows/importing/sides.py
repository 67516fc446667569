"""Giving a recto or a verso that comes later to the charter that has its other side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from sqlite3 import Connection
from typing import NamedTuple

from chartadate.sources.finder import name_key
from chartadate.sources.leaves import OPPOSITE, SEPARATORS, Side, side_of
from chartadate.store.importing import catalogue
from chartadate.store.importing.catalogue import CatalogueEntry, HeldCharter, NamedImage

TEXT_KEPT = "Its text was left as it is. To change that, import both sides together."


class Joined(NamedTuple):
    entry: CatalogueEntry  # with the side that the charter has and the import lacks
    replaces: bool  # it brings another picture of a side that the charter has
    notes: list[str]


def find_leaf(
    db: Connection, entry: CatalogueEntry, beside: str, *, homeless: bool, practice: bool
) -> tuple[str, HeldCharter] | None:
    """The charter, under whatever id, that holds a side of the entry's leaf.

    `beside` is the hash of the other side, if that lies in the same folder.
    """
    pages = entry.pages or ()
    side = _side(pages[0])
    if side is None:
        return None
    # A verso alone proves less: one picture of an empty back may serve many charters.
    recto = beside if side.is_verso else pages[0].image_hash
    for image_hash in filter(None, (beside, pages[0].image_hash, pages[-1].image_hash)):
        for reference, held in catalogue.holding_image(db, image_hash, practice):
            if _is_leaf(held, side) and (image_hash == recto or not _replaces(pages, held)):
                return reference, held
    for reference, held in catalogue.holding_ids(db, list(_ids(entry, side)), practice):
        awaited = not (held.values["pages"] or held.values["photographs"] or side.is_verso)
        if not (_is_leaf(held, side) or (awaited and not side_of(reference))):
            continue
        if beside and _has_other_side(pages, held):  # and it is not the one beside this
            continue
        catalogued = not held.folder and _path(reference) == _path(entry.reference)
        if catalogued or held.folder == entry.folder:
            return reference, held
        # An upload has no folder, so the number alone must leave no doubt.
        fits = homeless and not _replaces(pages, held)
        if fits and not catalogue.recurs(db, reference):
            return reference, held
    return None


def join_sides(entry: CatalogueEntry, held: HeldCharter) -> Joined:
    pages = list(entry.pages or ())
    side = _side(pages[0]) if pages else None
    if not (side and _is_leaf(held, side) and _has_other_side(pages, held)):
        return Joined(entry, True, [])
    own = [NamedImage(*page) for page in held.values["pages"]]
    kept = [page for page in own if _is_verso(page) != side.is_verso]
    fields, notes = dict(entry.fields), []
    old, new = held.values["text"], fields.get("text", "")
    if new and old:
        if len(kept) == len(own) and new not in old:
            fields["text"] = f"{old}\n{new}" if side.is_verso else f"{new}\n{old}"
        else:  # nothing tells where one side's text ends
            del fields["text"]
            notes += [TEXT_KEPT] * (new not in old)
    joined = replace(entry, fields=fields, pages=sorted(pages + kept, key=_is_verso))
    return Joined(joined, _replaces(pages, held), notes)


def _side(page: Sequence[object]) -> Side | None:
    return side_of(PurePath(str(page[1])).stem)


def _is_verso(page: Sequence[object]) -> bool:
    side = _side(page)
    return bool(side and side.is_verso)


def _is_leaf(held: HeldCharter, side: Side) -> bool:
    """Whether it has pages, and all are sides of that leaf."""
    sides = map(_side, held.values["pages"])
    return {each and name_key(each.leaf) for each in sides} == {name_key(side.leaf)}


def _has_other_side(pages: Sequence[NamedImage], held: HeldCharter) -> bool:
    return not set(map(_is_verso, held.values["pages"])) <= set(map(_is_verso, pages))


def _replaces(pages: Sequence[NamedImage], held: HeldCharter) -> bool:
    sides, hashes = set(map(_is_verso, pages)), {page.image_hash for page in pages}
    return any(_is_verso(page) in sides and page[0] not in hashes for page in held.values["pages"])


def _path(reference: str) -> str:
    return reference[: reference.rfind("/") + 1]


def _ids(entry: CatalogueEntry, side: Side) -> Iterator[str]:
    """Those that the leaf, or either side alone, may have been given."""
    path = _path(entry.reference)
    name = entry.reference.removeprefix(path)
    own = side_of(name) if name.endswith(side.separator + side.word) else None
    leaf = own.leaf if own else name  # with the import's prefix
    words = [spell(word) for word in OPPOSITE for spell in (str.lower, str.upper, str.title)]
    names = [leaf, *(leaf + separator + word for separator in SEPARATORS for word in words)]
    for start in dict.fromkeys((path, entry.folder and f"{entry.folder}/", "")):
        yield from (start + name for name in names)
