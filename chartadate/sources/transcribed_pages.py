"""The charter that a page from Transkribus or eScriptorium belongs to."""

from pathlib import Path

from chartadate.formats import records
from chartadate.formats.pages import ENDINGS
from chartadate.formats.records import CharterRecord, ImageFile
from chartadate.formats.xml.page_and_alto import TranscribedPage
from chartadate.sources.folders import Place
from chartadate.sources.leaves import is_page_number

LAYOUT_FOLDERS = ("page", "alto")  # Transkribus keeps the XML in these, beside the images


def page_record(page: TranscribedPage, path: Path, place: Place) -> CharterRecord:
    folder, stem = path.parent, path.stem
    home = folder.parent if folder.name.lower() in LAYOUT_FOLDERS else folder
    names = [file_name(page.image), *(stem + ending for ending in ENDINGS)]
    candidates = (place.finder.image(at, n) for n in names if n for at in (folder, home))
    image: ImageFile | None = next((found for found in candidates if found.path), None)
    origin = place.folder_name(home) if is_page_number(stem) else ""
    nameless = place.nameless and origin == place.name
    return CharterRecord(
        f"{origin}/{stem}" if origin and not nameless else stem,
        text=page.text,
        images=(image,) if image else (),
        note="" if image else f"The image '{page.image or stem}' was not found.",
        folder=origin,
    )


def file_name(where: str) -> str:
    """A picture on the web may have been downloaded to lie beside the file."""
    return where.split("?")[0].rsplit("/", 1)[-1] if records.is_address(where) else where
