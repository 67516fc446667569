import csv
import io
import json
import random
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from chartadate.access.roles import OPERATOR, Role
from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.formats.records import CharterRecord
from chartadate.formats.tables.table import Table, escape_formula, table_bytes, unescape_formula
from chartadate.store.charters import find_charter
from chartadate.workflows.archive.decisions import correct_date, set_bound
from chartadate.workflows.exporting import charters
from chartadate.workflows.exporting.exports import export, prepare_download, prepared_download
from chartadate.workflows.importing.imports import import_records
from tests.support.catalogues import held, notes, page_bytes, take
from tests.support.people import make_account

WHOLE = ["csv", "tsv", "xlsx", "json", "xml", "zip"]
TEI = {"t": "http://www.tei-c.org/ns/1.0"}
RECORDS = [
    CharterRecord(
        "=A1",
        "4.2.1375",
        '=SUM(1) <b>&amp; "ꝓ"  twice\n\n=== x ===\n--- date: 1\n\x0b_x0041_ 😀',
        (page_bytes(1), page_bytes(2, "PNG")),
        *("Latin", "+Oslo", "@hand", "-group", "copy"),
        {"=shelf": "'=quoted", "Scribe": "007", "reference": "1e5"},
    ),
    CharterRecord("002", "1301-02", "long " * 20_000 + "end", years=YearRange(1301, 1302)),
    CharterRecord("c", "before 1400", "'tis", place="<r>x</r>"),
    CharterRecord("d", "undated", "-"),
]


@pytest.fixture
def filled(collection):
    assert import_records(collection, OPERATOR, RECORDS).added == 4
    return collection


def exported(collection, kind, path):
    export(collection, OPERATOR, kind, path)
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("ending", WHOLE)
def test_an_export_imports_again_without_loss_or_change(filled, other_collection, files, ending):
    path = exported(filled, "charters", files / f"out.{ending}")
    report = take(filled, path)
    assert (report.unchanged, report.problems) == (4, [])
    assert take(other_collection, path).problems == []
    assert held(other_collection) == held(filled)


def test_plain_text_keeps_ids_dates_and_texts(filled, other_collection, files):
    path = exported(filled, "charters", files / "out.txt")
    assert take(filled, path).unchanged == take(other_collection, path).added == 4
    first, second = (
        {name: (c["date"], c["years"], c["text"]) for name, c in held(each).items()}
        for each in (filled, other_collection)
    )
    assert first == second


AWKWARD = "a1 \n\t\r\"',;=-@<&\\_x|\x01\x7f\x85\u2028\ufeff\uffffþ"


@pytest.mark.parametrize("ending", WHOLE)
def test_whatever_was_typed_comes_back(collection, files, ending):
    chance = random.Random(0)
    texts = ["".join(chance.choices(AWKWARD, k=chance.randint(0, 8))) for _ in range(500)]
    records = [
        CharterRecord(f"C{n}", text=text, place=text, metadata={"m": text})
        for n, text in enumerate(texts)
    ]
    import_records(collection, OPERATOR, records)
    report = take(collection, exported(collection, "charters", files / f"out.{ending}"))
    assert report.unchanged == len(records)


@pytest.mark.parametrize("ending", [*WHOLE, "txt"])
def test_peoples_work_is_credited_and_does_not_become_the_catalogues(
    filled, other_collection, files, monkeypatch, ending
):
    monkeypatch.setattr(charters, "contributors", lambda db: {3: ["Ann", "Bo"]})
    with filled.writing() as db:
        db.execute("UPDATE texts SET crowd_text = 'Transcribed ' WHERE charter_id = 3")
    correct_date(filled, OPERATOR, filled.read(find_charter, "c"), "1390")
    path = exported(filled, "charters", files / f"out.{ending}")
    assert take(filled, path).unchanged == 4
    take(other_collection, path)
    charter = held(other_collection)["c"]
    assert (charter["text"], charter["years"]) == ("Transcribed", (1390, 1390))
    assert charter["metadata"] == {"contributors": "Ann; Bo"}


@pytest.mark.parametrize("ending", ["csv", "xml"])
def test_a_download_names_no_folder_and_still_imports(filled, other_collection, ending):
    path = prepare_download(filled, OPERATOR, "charters", ending)
    assert ".." not in path.read_text("utf-8")
    assert prepared_download(filled, OPERATOR, path.name) == path
    assert take(filled, path).unchanged == 4
    assert "ZIP export" in notes(take(other_collection, path))[0]
    with pytest.raises(ChartadateError):
        prepared_download(filled, OPERATOR, "../../../collection.sqlite")


def test_csv_has_the_public_columns_and_opens_in_excel(filled, files):
    path = exported(filled, "charters", files / "out.csv")
    rows = rows_of(path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,date,year_min,year_max,text,")
    assert (rows[2]["year_min"], rows[2]["year_max"]) == ("", "1400")
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in (*row, *row.values()))


def test_no_cell_of_a_table_is_a_formula_and_numbers_stay_numbers():
    table = Table(["=a", "b", "c"], [["=1+1", np.int64(-3), np.nan], ["{=A1}", -0.5, None]])
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(table, "xlsx"))).active
    assert [cell.data_type for cell in sheet["A"]] == ["s"] * 3
    assert [cell.value for cell in sheet["B"]] == ["b", -3, -0.5]
    assert json.loads(table_bytes(table, "json"))[0] == {"=a": "=1+1", "b": -3, "c": None}
    assert table_bytes(table, "csv").decode("utf-8-sig").split("\r\n")[1] == '"\'=1+1",-3,""'


@given(st.text(AWKWARD))
def test_escaping_can_be_undone(text):
    assert not escape_formula(text).lstrip().startswith(tuple("=+-@"))
    assert unescape_formula(escape_formula(text)) == text


def test_tei_keeps_the_rules_that_its_schema_adds(collection, files):
    with pytest.raises(ChartadateError, match="no charters"):
        exported(collection, "charters", files / "out.xml")
    import_records(collection, OPERATOR, [CharterRecord("A", metadata={"repository": "R\x01"})])
    corpus = etree.parse(exported(collection, "charters", files / "out.xml"))
    [identifier] = corpus.iterfind(".//t:msIdentifier", TEI)
    parts = [(etree.QName(part).localname, part.text, len(part)) for part in identifier]
    assert parts == [("repository", "R", 0), ("idno", "A", 0)]


def test_a_failed_export_leaves_the_earlier_file(filled, files):
    (files / "out.csv").write_text("earlier")
    for kind, name, cause in [
        ("estimates", "out.csv", "No model"),
        ("outliers", "out.csv", "No model"),
        ("charters", "out.doc", r"\.csv, \.xlsx"),
        ("dates", "out.csv", "charters, estimates"),
    ]:
        with pytest.raises(ChartadateError, match=cause):
            export(filled, OPERATOR, kind, files / name)
    with pytest.raises(NotAllowedError):
        export(filled, make_account(filled, "Ann", Role.VOLUNTEER), "charters", files / "out.csv")
    assert [path.read_text() for path in files.iterdir()] == ["earlier"]


def test_a_zip_is_not_made_with_a_damaged_image(filled, files):
    image = next(filled.folder.glob("images/*/*"))
    image.write_bytes(image.read_bytes()[:900])
    with pytest.raises(ChartadateError, match=r"damaged image: =A1\. Import them again"):
        exported(filled, "charters", files / "out.zip")
    import_records(filled, OPERATOR, RECORDS)
    assert exported(filled, "charters", files / "out.zip").exists()


@pytest.fixture
def trained(collection):
    from chartadate.workflows.dating.training import train_collection

    take(collection, Path(__file__).parents[3] / "data" / "example")
    train_collection(collection, OPERATOR)
    return collection


def test_estimates_agree_in_every_export_and_never_come_back_as_dates(
    trained, other_collection, files
):
    # A dozen charters alone cannot close an interval at either end.
    set_bound(trained, OPERATOR, trained.read(find_charter, "EX-14"), "after 1200")
    rows = rows_of(exported(trained, "estimates", files / "e.csv"))
    public = "id estimate mean low50 high50 low90 high90 year_min year_max".split()
    assert (list(rows[0])[:9], len(rows)) == (public, 15)
    undated = rows[13]
    names = ("low90", "low50", "estimate", "high50", "high90")
    ends = [int(undated[name]) for name in names if undated[name]]
    assert ends == sorted(ends)

    curve = [
        r for r in rows_of(exported(trained, "posteriors", files / "p.csv")) if r["id"] == "EX-14"
    ]
    running = np.cumsum([float(row["probability"]) for row in curve])
    assert running[-1] == pytest.approx(1, abs=1e-3)
    assert abs(int(curve[np.searchsorted(running, 0.5)]["year"]) - int(undated["estimate"])) <= 1

    corpus = etree.parse(exported(trained, "charters", files / "c.xml"))
    [date] = corpus.xpath("t:TEI[14]//t:origDate", namespaces=TEI)
    assert (date.get("notBefore", ""), date.get("notAfter", "")) == (
        undated["low90"],
        undated["high90"],
    )
    assert "Gaussian" in corpus.findtext("t:teiHeader/t:encodingDesc/t:p", namespaces=TEI)

    before = held(trained)
    assert take(trained, files).left_out == take(other_collection, files).left_out == 0
    assert held(trained) == held(other_collection) == before


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("outliers", "id,"),
        ("neighbours", "id,rank,neighbour,distance"),
        ("clusters", "id,cluster,probability"),
    ],
)
def test_other_results_have_their_columns_and_import_as_nothing(
    practice_collection, files, kind, columns
):
    path = exported(practice_collection, kind, files / "out.csv")
    assert path.read_text("utf-8-sig").startswith(columns)
    report = take(practice_collection, path)
    assert (report.charters, report.left_out) == (0, 0)


def test_exported_practice_charters_never_become_real(collection, files):
    import_records(collection, OPERATOR, RECORDS, practice=True)
    for ending in ("csv", "xml", "txt"):
        report = take(collection, exported(collection, "charters", files / f"out.{ending}"))
        assert (report.charters, report.notes) == (0, 4)


def test_a_bound_is_in_the_estimates_and_the_outliers(trained, files):
    set_bound(trained, OPERATOR, trained.read(find_charter, "EX-01"), "after 1100")
    for kind, column in ("estimates", "known_bound"), ("outliers", "decisions"):
        rows = rows_of(exported(trained, kind, files / "out.csv"))
        assert [row["id"] for row in rows if "not before 1100" in row[column]] == ["EX-01"]
