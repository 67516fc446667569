"""Files to import, and what a collection holds afterwards."""

import csv
import io
import random

from PIL import Image, ImageDraw

from chartadate.access.roles import OPERATOR
from chartadate.formats.tables.sheets import open_sheet
from chartadate.formats.tables.table import Table
from chartadate.store import charters
from chartadate.workflows.importing.imports import import_job, import_sources
from chartadate.workflows.importing.report import ImportReport
from chartadate.workflows.importing.uploads import save_upload


def page_picture(seed=0, size=(240, 160)):
    """Rows of dark strokes on parchment, with a black patch that marks the top left corner."""
    picture = Image.new("RGB", size, (225, 210, 180))
    draw, chance = ImageDraw.Draw(picture), random.Random(seed)
    for y in range(30, size[1] - 20, 18):
        for x in range(20, size[0] - 20, 6):
            draw.line((x, y, x + chance.randint(-2, 2), y + chance.randint(3, 11)), (60, 40, 25), 2)
    draw.rectangle((0, 0, 20, 20), "black")
    return picture


def page_bytes(seed=0, kind="JPEG", size=(240, 160), **options):
    file = io.BytesIO()
    page_picture(seed, size).save(file, kind, **options)
    return file.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def csv_text(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return file.getvalue()


def take(collection, *sources, **options):
    return import_sources(collection, OPERATOR, [str(source) for source in sources], **options)


def upload(collection, entries):
    streams = [(n, io.BytesIO(c.encode() if isinstance(c, str) else c)) for n, c in entries.items()]
    return save_upload(collection, OPERATOR, streams)


def import_upload(collection, entries):
    return ImportReport.from_json(
        import_job(collection, OPERATOR, upload=upload(collection, entries))
    )


def held(collection):
    """All that is known of each charter, by its id."""
    with collection.reading() as db:
        texts, pages = charters.texts_of(db), charters.pages_of(db)
        metadata = charters.metadata_of(db)
        return {
            charter.reference: {
                "date": charter.date,
                "years": charter.years and (charter.years.low, charter.years.high),
                "text": texts[charter.id],
                "pages": [(p.name, p.width, p.height) for p in pages.get(charter.id, [])],
                "hashes": [page.image_hash for page in pages.get(charter.id, [])],
                "metadata": metadata.get(charter.id, {}),
                **{
                    name: getattr(charter, name)
                    for name in ("language", "place", "hand", "group", "tradition")
                },
            }
            for charter in charters.list_charters(db)
        }


def left_out(report):
    return [str(problem) for problem in report.problems if problem.left_out]


def notes(report):
    return [str(problem) for problem in report.problems if not problem.left_out]


def read_table(path):
    """A spreadsheet's cells as text. Its header is the row with an id."""
    sheet = open_sheet(path, lambda name: name.lower() == "id")
    return Table(sheet.columns, [cells for _, cells in sheet.rows()])
