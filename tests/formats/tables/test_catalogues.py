import datetime
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from chartadate.formats import limits
from tests.support.catalogues import (
    csv_text,
    held,
    left_out,
    notes,
    page_bytes,
    take,
    write_files,
)

HEADER = ["id", "date", "text", "place", "Shelf"]
ROWS = [
    ["A1", "1375-02-04", 'Þet skal, wæra; "kunnikt"\nollum', "Tønsberg", "x 1"],
    ["A2", "1318-21", "Omnibus hoc scriptum", "Oslo", ""],
    ["A3", "", "Sciant presentes", "", "x 3"],
]
CLEAN = csv_text([HEADER, *ROWS])
SAVED_OTHERWISE = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": b"\xfe\xff" + CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "semicolons": csv_text([HEADER, *ROWS], delimiter=";"),
    "tabs": csv_text([HEADER, *ROWS], delimiter="\t"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": f"Charters of the abbey, by date\n\n{CLEAN}",
    "title in a cell": f"Charter,,,,\n,,,,\n{CLEAN}",
    "labels in the title": f"Reference:,MS 12,Date:,2021,Place:,Oslo,Text:,Latin\n{CLEAN}",
    "separator hint": "sep=;\n" + csv_text([HEADER, *ROWS], delimiter=";"),
    "empty rows": csv_text([HEADER, [], ROWS[0], [""] * 5, *ROWS[1:], [" "], []]),
    "header again": csv_text([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "other case": csv_text([["ID", " Date ", "TEXT", "Place", "Shelf"], *ROWS]),
    "german": csv_text([["Signatur", "Datierung", "Volltext", "Ort", "Shelf"], *ROWS]),
    "empty columns": csv_text([["", *row, ""] for row in [HEADER, *ROWS]]),
}


def take_text(collection, files, content, name="c.csv", **options):
    return take(collection, write_files(files, {name: content}) / name, **options)


def test_a_clean_catalogue(collection, files):
    report = take_text(collection, files, CLEAN)
    charters = held(collection)
    assert (report.added, report.dated, report.problems) == (3, 2, [])
    assert [c["years"] for c in charters.values()] == [(1375, 1375), (1318, 1321), None]
    assert charters["A1"]["date"] == "1375-02-04"
    assert charters["A1"]["text"] == ROWS[0][2]
    assert charters["A1"]["place"] == "Tønsberg"
    assert [c["metadata"] for c in charters.values()] == [{"Shelf": "x 1"}, {}, {"Shelf": "x 3"}]


@pytest.mark.parametrize("way", SAVED_OTHERWISE)
def test_however_it_was_saved_it_gives_the_same(collection, other_collection, files, way):
    take_text(collection, files, CLEAN)
    report = take_text(other_collection, files, SAVED_OTHERWISE[way])
    assert len(report.problems) == report.notes == (way == "windows-1252")
    assert held(other_collection) == held(collection)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(collection, files, encoding):
    rows = [["id", "text"], *([n, "a" * 1000] for n in range(500)), ["last", "Växjö"]]
    take_text(collection, files, csv_text(rows).encode(encoding))
    assert held(collection)["last"]["text"] == "Växjö"


def test_excels_unicode_text_is_a_catalogue(collection, files):
    take_text(collection, files, SAVED_OTHERWISE["tabs"].encode("utf-16"), "c.txt")
    assert list(held(collection)) == ["A1", "A2", "A3"]


def test_a_workbook_with_a_cover_sheet_and_typed_cells(collection, files):
    book = openpyxl.Workbook()
    book.active.append(["About this catalogue"])
    sheet = book.create_sheet("Charters")
    for row in [
        ["Our charters"],
        [],
        ["No.", "Date", "Text"],
        [1, 1375.0, "a"],
        [2, "c. 1420", "b"],
    ]:
        sheet.append(row)
    sheet.append([3.0, datetime.datetime(1901, 2, 3), "c"])
    book.create_sheet("More").append(["id", "text"])
    book.save(files / "c.xlsx")
    report = take(collection, files / "c.xlsx")
    dates = {name: charter["date"] for name, charter in held(collection).items()}
    assert dates == {"1": "1375", "2": "c. 1420", "3": "1901-02-03"}
    assert "'More'" in notes(report)[0]


def test_a_date_merged_down_several_rows_dates_each(collection, files):
    book = openpyxl.Workbook()
    for row in [["id", "text", "date"], [1, "a", 1375], [2, "b"], [], [3, "c"], [4, "d"]]:
        book.active.append(row)
    book.active.merge_cells("C2:C5")
    book.save(files / "c.xlsx")
    assert take(collection, files / "c.xlsx").left_out == 0
    dates = {name: charter["date"] for name, charter in held(collection).items()}
    assert dates == {"1": "1375", "2": "1375", "3": "1375", "4": ""}


def test_bad_rows_are_listed_and_good_ones_kept(collection, files):
    Image.new("L", (300, 200), 230).save(files / "blank.png")
    write_files(files, {"ok.jpg": page_bytes(), "cut.jpg": page_bytes()[:2000], "no.jpg": "hello"})
    lines = [
        "id,date,text,image,tradition",
        "good,1300,a,ok.jpg,",
        "lost,1300,a,lost.jpg,",
        "cut,1300,a,cut.jpg,",
        "words,1300,a,no.jpg,",
        "blank,1300,,blank.png,",
        "when,Easter,a,,",
        "good,1301,b,,",
        ",1300,a,,",
        "kind,1300,a,,dubious",
        "wide,1300,a,,,b",
        "Total: 10",
        "bare,1300,,,",
        "verso,1300,,ok.jpg|blank.png,Copy (s. xv)",
    ]
    report = take_text(collection, files, "\n".join(lines))
    expected = {
        3: ("lost", "'lost.jpg' was not found"),
        4: ("cut", "'cut.jpg' is corrupt"),
        5: ("words", "'no.jpg' is corrupt"),
        6: ("blank", "'blank.png' is blank"),
        7: ("when", "Easter"),
        8: ("good", "repeated: it came first in row 2"),
        9: ("", "id is empty"),
        10: ("kind", "dubious"),
        11: ("wide", "more cells"),
        12: ("Total: 10", "no separator"),
        13: ("bare", "text is empty"),
        14: ("verso", "'blank.png' is blank"),
    }
    assert [problem.row for problem in report.problems] == list(expected)
    for problem in report.problems:
        assert problem.file.endswith("c.csv")
        assert problem.charter == expected[problem.row][0]
        assert expected[problem.row][1] in problem.cause
    charters = held(collection)
    assert (report.left_out, list(charters)) == (10, ["good", "bare", "verso"])
    assert (charters["good"]["text"], charters["verso"]["tradition"]) == ("a", "copy")


def test_flawed_rows_can_be_kept_without_their_flaws(collection, files):
    report = take_text(collection, files, "id,date,text,image\nA,Easter,a,x.jpg", keep_flawed=True)
    charter = held(collection)["A"]
    assert (charter["years"], charter["text"], charter["pages"]) == (None, "a", [])
    assert charter["metadata"] == {"date as written": "Easter"}
    assert (report.left_out, report.notes) == (0, 1)


@pytest.mark.parametrize(
    ("other", "years"), [("1318-21", (1301, 1302)), ("1375-02-04", (1301, 1301)), ("1375", None)]
)
def test_the_column_settles_a_date_with_two_readings(collection, files, other, years):
    report = take_text(collection, files, f"id,date,text\nA,1301-02,a\nB,{other},b")
    assert held(collection).get("A", {}).get("years") == years
    assert report.left_out == (years is None)


def test_years_in_two_columns(collection, files):
    report = take_text(
        collection, files, "id,notBefore,notAfter,text\nA,1300,1310,a\nB,,1400,b\nC,1400,1300,c"
    )
    assert [c["years"] for c in held(collection).values()] == [(1300, 1310), (None, 1400)]
    assert "charter C" in left_out(report)[0]


def test_columns_of_other_names_can_be_chosen(collection, files):
    content = "Akt;Wann;date;Wortlaut\nA;1300;2024;Omnibus"
    assert "'Akt', 'Wann'" in left_out(take_text(collection, files, content))[0]
    take_text(collection, files, content, columns={"id": "akt", "date": "Wann", "text": "Wortlaut"})
    charter = held(collection)["A"]
    assert (charter["years"], charter["text"]) == ((1300, 1300), "Omnibus")
    assert charter["metadata"] == {"date (other)": "2024"}


@pytest.mark.parametrize(
    "name", ["N°", "Nº", "№", "#", "Charter #", "N° de l'acte", "Urkunden-Nr.", "doc_id", "Inv. no"]
)
def test_the_usual_names_of_an_id(collection, files, name):
    report = take_text(collection, files, f"{name},date,text\n1,1301,a")
    assert (list(held(collection)), report.problems) == (["1"], [])


@pytest.mark.parametrize(
    ("header", "years"),
    [
        ("start_date,end_date,date_string", (1305, 1305)),
        ("dateBegin,dateEnd,Datum der Urkunde", (1305, 1305)),
        ("start_date,end_date,date of copy", (1300, 1310)),
        ("Jahr von,Jahr bis,date_created", (1300, 1310)),
        ("Date de début,Date de fin,Date du vidimus", (1300, 1310)),
        ("start,end,birth date", None),
    ],
)
def test_the_usual_names_of_dates(collection, files, header, years):
    take_text(collection, files, f"id,{header},text\nA,1300-05-04,1310-01-02,1305 Mai 4,a")
    assert held(collection)["A"]["years"] == years


def test_an_unclosed_quotation_mark_is_reported(collection, files):
    report = take_text(collection, files, 'id,text\nA,a\nB,"b\nC,c\n')
    assert list(held(collection)) == ["A"]
    assert "lines 3 to 4" in left_out(report)[0]


def test_a_tsv_may_hold_bare_quotation_marks_and_empty_cells(collection, files):
    take_text(collection, files, 'id\tdate\ttext\nA\t\t"Omnibus" he wrote\nB\t\tb\n', "c.tsv")
    assert [c["text"] for c in held(collection).values()] == ['"Omnibus" he wrote', "b"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("c.csv", "", "empty"),
        ("c.csv", "id,text\n", "no rows"),
        ("c.csv", page_bytes(), "not a text file"),
        ("c.csv", "id," + ",".join(f"c{n}" for n in range(600)), "limit is 500"),
        ("c.csv", "id,text\nA," + "a" * (limits.TEXT_CHARACTERS + 1), "longer than 1,000,000"),
        ("c.xlsx", "id,text", "not an XLSX"),
        ("c.xls", "id,text", "not an XLS file"),
        ("c.ods", "id,text", "not an ODS file"),
        ("c.json", "[" * 100_000, "nested too deeply"),
        ("c.json", "[1]", "nor a list of charters"),
        ("c.docx", "x", "cannot be imported"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unusable_files_are_refused_with_the_cause(collection, files, name, content, cause):
    [message] = left_out(take_text(collection, files, content, name))
    assert name in message
    assert cause in message
    assert held(collection) == {}


def test_image_paths_as_windows_writes_them(collection, files):
    write_files(files, {"Scans/Ö 1.JPG": page_bytes(1), "Scans/b.jpg": page_bytes(2)})
    take_text(collection, files, "id,image\nA,scans\\O\u0308 1.jpg | Scans/b.jpg")
    assert [size for _, *size in held(collection)["A"]["pages"]] == [[240, 160]] * 2


def test_the_example_catalogue(collection):
    report = take(collection, Path(__file__).parents[3] / "data" / "example")
    assert (report.added, report.dated, report.problems) == (15, 13, [])
    assert all(c["metadata"] == {"note": "Invented example"} for c in held(collection).values())
