"""The charter that a page from Transkribus or eScriptorium gives, and its document's group."""

import re
from functools import lru_cache
from pathlib import Path

from chartadate.formats import records
from chartadate.formats.pages import ENDINGS
from chartadate.formats.records import CharterRecord, ImageFile
from chartadate.formats.xml.mets import Mets, read_mets
from chartadate.formats.xml.page_and_alto import TranscribedPage
from chartadate.sources.finder import name_key
from chartadate.sources.folders import LAYOUT_FOLDERS, Place
from chartadate.sources.leaves import is_page_number, other_side, side_of

ESCRIPTORIUM_EXPORT = re.compile(r"export_doc(\d+)_(.*)_(?:alto|pagexml)_\d{12}")


def page_record(page: TranscribedPage, path: Path, place: Place) -> CharterRecord:
    folder, stem = path.parent, path.stem
    home = folder.parent if folder.name.lower() in LAYOUT_FOLDERS else folder
    names = [file_name(page.image), *(stem + ending for ending in ENDINGS)]
    candidates = (place.finder.image(at, n) for n in names if n for at in (folder, home))
    image = next((found for found in candidates if found.path), None)
    document = _document(page, path, home, place)
    recurs = is_page_number(stem) or (document and name_key(stem) in place.recurring)
    origin = place.folder_name(home) if recurs or document else ""
    nameless = place.nameless and origin == place.name
    return CharterRecord(
        f"{origin}/{stem}" if recurs and not nameless else stem,
        text=page.text,
        images=_with_other_side(image, path, place) if image else (),
        group=document,
        note="" if image else f"The image '{page.image or stem}' was not found.",
        folder=origin,
    )


def file_name(where: str) -> str:
    """A picture on the web may have been downloaded to lie beside the file."""
    return where.split("?")[0].rsplit("/", 1)[-1] if records.is_address(where) else where


def _with_other_side(image: ImageFile, path: Path, place: Place) -> tuple[ImageFile, ...]:
    """A side that nobody has transcribed goes with the one that has its own XML."""
    side = side_of(path.stem)
    if not (side and image.path) or other_side(path, place.finder):
        return (image,)
    if name_key(image.path.stem) != name_key(path.stem):
        return (image,)
    others = [
        ImageFile(found.name, found) for found in [other_side(image.path, place.finder)] if found
    ]
    return (*others, image) if side.is_verso else (image, *others)


def _document(page: TranscribedPage, path: Path, home: Path, place: Place) -> str:
    """The name of the page's document. Lying in one folder does not make pages a document."""
    name = place.folder_name(home)
    mets = _mets_listing(path, home, place)
    transkribus_id = page.transkribus_id or (mets.transkribus_id if mets else "")
    if transkribus_id.isdecimal() and int(transkribus_id):  # it is -1 for one never uploaded
        return f"Transkribus {transkribus_id}"
    if export := ESCRIPTORIUM_EXPORT.search(name.rpartition("/")[2]):
        return f"eScriptorium {export[1]} {export[2]}".strip()
    if mets or (is_page_number(path.stem) and home != path.parent):
        return name
    if is_page_number(path.stem) and page.export_day:
        return f"{name} ({page.export_day})"
    if (side := side_of(path.stem)) and other_side(path, place.finder):
        return f"{name}/{name_key(side.leaf)}".rstrip("/")
    return ""


def _mets_listing(path: Path, home: Path, place: Place) -> Mets | None:
    """Exports that were unpacked into one folder leave only the last one's METS there."""
    if not (found := place.finder.find(home, "mets.xml")):
        return None
    mets, names = _read_mets(found, found.stat().st_mtime_ns)
    return mets if name_key(path.stem) in names else None


@lru_cache(maxsize=1)
def _read_mets(path: Path, _changed: int) -> tuple[Mets, frozenset[str]]:
    mets = read_mets(path)
    return mets, frozenset(name_key(Path(file_name(file)).stem) for file in mets.files)
