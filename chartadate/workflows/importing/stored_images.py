"""Keeping an image file's pages in the collection, and mending those that were damaged there."""

import hashlib
import os

from chartadate.store.collection import Collection
from chartadate.store.files import image_path, is_sound, replacing, save_image
from chartadate.store.importing.catalogue import NamedImage, SavedImage

LAST_BYTES = (b"\xff\xd9", b"IEND\xaeB`\x82")  # of a JPEG and a PNG


def file_key(content: bytes) -> str:
    """What a file's pages are remembered under. Release 0.1.0 misread TIFFs that are not plain."""
    file_hash = hashlib.sha256(content).hexdigest()
    if not content.startswith((b"II", b"MM")):
        return file_hash
    from chartadate.formats.pages import is_plain_tiff

    return file_hash if is_plain_tiff(content) else f"{file_hash}-2"


def save_pages(collection: Collection, content: bytes, *, save: bool = True) -> list[SavedImage]:
    """Check an image file and keep its pages in the collection."""
    from chartadate.formats.pages import read_pages

    pages = []
    for page in read_pages(content):
        if save:
            image_hash = save_image(collection, page.content)
            if not is_sound(collection, image_hash, page.content):
                with replacing(image_path(collection, image_hash)) as scratch:
                    scratch.write_bytes(page.content)
        else:
            image_hash = hashlib.sha256(page.content).hexdigest()
        pages.append(SavedImage(image_hash, page.width, page.height, page.blank))
    return pages


def named_pages(name: str, pages: list[SavedImage]) -> list[NamedImage]:
    return [
        NamedImage(page.image_hash, f"{name}, page {n}" if len(pages) > 1 else name, *page[1:3])
        for n, page in enumerate(pages, 1)
    ]


def is_whole(collection: Collection, image_hash: str) -> bool:
    """Whether it is there to its end. For a register of photographs, too large to read through."""
    try:
        with image_path(collection, image_hash).open("rb") as file:
            file.seek(-8, os.SEEK_END)
            return file.read().endswith(LAST_BYTES) or is_sound(collection, image_hash)
    except OSError:
        return False
