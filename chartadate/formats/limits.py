"""The largest input that is read. docs/formats.md states these figures."""

import zipfile
from pathlib import Path

from chartadate.formats.records import FormatError

MEGABYTE = 1_000_000

PIXELS = 300_000_000
IMAGE_BYTES = 2_000 * MEGABYTE
PAGES_OF_A_CHARTER = 5_000
TEXT_CHARACTERS = 1_000_000
ID_CHARACTERS = 500
COLUMNS = 500
CATALOGUE_BYTES = 4_000 * MEGABYTE
# XLSX, XML and JSON are held in memory, in part or whole, while they are read.
WORKBOOK_UNPACKED_BYTES = 1_000 * MEGABYTE
DOCUMENT_BYTES = 500 * MEGABYTE
MANIFEST_BYTES = 50 * MEGABYTE
ZIP_FILES = 500_000
ZIP_UNPACKED_BYTES = 200_000 * MEGABYTE
ZIP_EXPANSION = 200
# A ZIP may unpack to this much whatever its own size.
ZIP_ALLOWANCE_BYTES = 200 * MEGABYTE
FOLDER_DEPTH = 50
IIIF_DEPTH = 10
IIIF_MANIFESTS = 200_000
IIIF_WIDTH = 4_000
IIIF_TILES = 2_000
REDIRECTS = 10


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.0f} MB"


def check_expansion(path: Path, members: list[zipfile.ZipInfo], limit: int) -> int:
    """How much a ZIP unpacks to, if that is within `limit` and in proportion to its size."""
    unpacked = sum(member.file_size for member in members)
    in_proportion = max(ZIP_ALLOWANCE_BYTES, ZIP_EXPANSION * path.stat().st_size)
    if unpacked > min(limit, in_proportion):
        raise FormatError(
            f"The file would unpack to {megabytes(unpacked)}; "
            f"for its size the limit is {megabytes(min(limit, in_proportion))}."
        )
    if len(members) > ZIP_FILES:
        raise FormatError(f"The ZIP holds more than {ZIP_FILES:,} files.")
    return unpacked


def check_size(path: Path, limit: int) -> None:
    if (size := path.stat().st_size) > limit:
        raise FormatError(f"The file has {megabytes(size)}; the limit is {megabytes(limit)}.")
