import datetime
import random
import zipfile
from pathlib import Path

import openpyxl
import pytest

from chartadate.formats import limits
from chartadate.formats.tables.cells import Calendar
from tests.support.catalogues import held, left_out, notes, take

# One invented catalogue, as LibreOffice saves it in each format. Its first sheet is hidden.
SAVED = sorted((Path(__file__).parent / "workbooks").iterdir())


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.suffix)
def test_each_format_gives_the_same(collection, path):
    report = take(collection, path)
    charters = held(collection)
    assert {name: charter["date"] for name, charter in charters.items()} == {
        "007": "1375",
        "year as a day": "1375",
        "julian": "1375-12-28",
        "merged": "c. 1420",
        "merged too": "c. 1420",
        "after the merged": "",
    }
    assert charters["007"]["text"] == "Þet  skal\nwæra kunnikt"
    assert charters["year as a day"]["metadata"] == {"acquired": "1903-10-06"}
    [refused] = left_out(report)
    assert "row 6" in refused
    assert "'4 May'" in refused
    [note] = notes(report)
    assert "'More'" in note


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.suffix)
def test_a_workbook_past_the_limit_is_refused(collection, path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", 1000)
    assert "the limit is" in left_out(take(collection, path))[0]


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.suffix)
def test_damage_is_read_or_reported(collection, files, path):
    chance, copy, refused = random.Random(0), files / path.name, 0
    for _ in range(25):
        content = bytearray(path.read_bytes())
        for _ in range(5):
            content[chance.randrange(len(content))] = chance.randrange(256)
        copy.write_bytes(content)
        report = take(collection, copy, preview=True)
        assert report.charters or report.problems
        refused += not report.charters
    assert refused


def test_an_xls_whose_sectors_form_a_ring_is_read_or_reported(collection, files):
    [source] = [path for path in SAVED if path.suffix == ".xls"]
    content = bytearray(source.read_bytes())
    table_of_short_sectors = 512 * (1 + int.from_bytes(content[60:64], "little"))
    content[table_of_short_sectors : table_of_short_sectors + 4] = bytes(4)
    (files / "c.xls").write_bytes(content)
    report = take(collection, files / "c.xls")
    assert report.charters or report.problems


def test_repeated_cells_count_towards_the_limit(collection, files):
    [source] = [path for path in SAVED if path.suffix == ".ods"]
    with zipfile.ZipFile(source) as saved, zipfile.ZipFile(files / "c.ods", "w") as changed:
        row = (
            '<table:table-row table:number-rows-repeated="1000000">'
            '<table:table-cell table:number-columns-repeated="1000"><text:p>abc</text:p>'
            "</table:table-cell></table:table-row></table:table>"
        )
        content = saved.read("content.xml").decode().replace("</table:table>", row)
        changed.writestr("content.xml", content)
    assert "more than 1,000 MB" in left_out(take(collection, files / "c.ods"))[-1]


@pytest.mark.parametrize("epoch", [datetime.datetime(1899, 12, 30), datetime.datetime(1904, 1, 1)])
@pytest.mark.parametrize(
    ("value", "number_format", "years"),
    [
        (1375, "dd.mm.yyyy", (1375, 1375)),
        (1375, "d-mmm", (1375, 1375)),
        (13750204, "dd.mm.yyyy", (1375, 1375)),
        (1375, '"anno domini "0', (1375, 1375)),
        (datetime.date(1375, 1, 20), "yyyy-mm-dd", (1375, 1375)),
        (datetime.date(1376, 1, 5), "dd.mm.yyyy", (1375, 1376)),  # in which calendar?
        (datetime.date(1950, 5, 4), "mm-dd-yy", (1950, 1950)),
        (datetime.date(1975, 5, 4), "dd.mm.yy", None),
        (datetime.date(2026, 5, 4), "d-mmm", None),
    ],
)
def test_a_date_is_what_was_typed(collection, files, epoch, value, number_format, years):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active.append(["id", "date", "text"])
    book.active.append(["A", value, "a"])
    book.active["B2"].number_format = number_format
    book.save(files / "c.xlsx")
    report = take(collection, files / "c.xlsx")
    assert held(collection).get("A", {}).get("years") == years
    assert report.left_out == (years is None)


@pytest.mark.parametrize(
    ("gregorian", "julian"),
    [("1582-10-14", "1582-10-04"), ("1300-03-08", "1300-02-29"), ("1001-01-06", "1000-12-31")],
)
def test_early_days_are_julian(gregorian, julian):
    days = (datetime.date.fromisoformat(gregorian) - datetime.date(1899, 12, 30)).days
    assert Calendar().date(days, whole_year=True) == julian
