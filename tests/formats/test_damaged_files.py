"""A damaged file of any kind is read or reported, and never ends in a traceback."""

import random

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.formats.records import CharterRecord
from chartadate.workflows.exporting.exports import export
from chartadate.workflows.importing.imports import import_records
from tests.support.catalogues import page_bytes, page_picture, take

COPIES = 25
IMAGES = {
    "jpg": "JPEG",
    "png": "PNG",
    "jp2": "JPEG2000",
    "webp": "WEBP",
    "tif": "TIFF",
    "pdf": "PDF",
}


def damaged(content, chance):
    at = min(chance.randrange(len(content)), chance.randrange(len(content)))
    piece = chance.choice([b"", b"9999", b'"', b"-", chance.randbytes(1), chance.randbytes(3)])
    rest = chance.choice([at, at + len(piece), at + len(piece), at + 9, len(content)])
    return content[:at] + piece + content[rest:]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json", "xml", "txt", "zip", *IMAGES])
def test_damage_is_read_or_reported(collection, other_collection, files, ending):
    path = files / f"file.{ending}"
    if ending in IMAGES:
        more = {"save_all": True, "append_images": [page_picture(1, (90, 70))]}
        options = more if ending in ("tif", "pdf") else {}
        path.write_bytes(page_bytes(kind=IMAGES[ending], size=(80, 70), **options))
    else:
        record = CharterRecord("A", "1318-21", "Þet skal", (page_bytes(size=(80, 70)),))
        import_records(other_collection, OPERATOR, [record])
        export(other_collection, OPERATOR, "charters", path)
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(COPIES):
        path.write_bytes(damaged(whole, chance))
        report = take(collection, path, preview=True)
        assert report.charters or report.problems
        refused += bool(report.problems)
    assert refused
