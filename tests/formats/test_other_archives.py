"""Catalogues and editions with habits other than ours."""

import zipfile

import openpyxl
import pytest

from chartadate.formats.traditions import tradition_of
from tests.support.catalogues import held, left_out, notes, page_bytes, take, write_files


def take_files(collection, files, contents, **options):
    return take(collection, write_files(files, contents) / next(iter(contents)), **options)


@pytest.mark.parametrize(
    ("tradition", "wordings"),
    [
        ("original", "|Or.|Orig. Perg.|origineel|oryginał|Original, with a copy|Ausfertigung"),
        (
            "copy",
            "Kopie 15. Jh.|cartulary copy|Copie du XVe|vidimus|afschrift|Original (lost)|cop.",
        ),
        ("forgery", "Original; Fälschung|pseudo-original|falsyfikat|copy of a forged charter"),
        ("original", "Original, seal lost|Orig. Perg., Siegel verloren|Orig. Perg. S. verloren"),
        ("original", "Original, sceau perdu|Original with lost seal|Or., 2 Siegel, verloren"),
        ("original", "Original, lost tag|Original, left margin lost|Original, seal forged"),
        ("original", "Or., unverfälscht|Original, not a forgery|Orig., falsch datiert"),
        ("copy", "Original lost|lost original|Orig. Perg., 1943 verloren|Original, lost in 1731"),
        ("copy", "Or. perdu, copie du XVe|Kein Original, Abschrift|Copy, not forged"),
        ("forgery", "Or., verfälscht|Fälschung mit echtem Siegel|forgery, seal lost"),
        (None, "not original|seal lost"),
        (None, "draft|order|Copenhagen"),
    ],
)
def test_traditions_in_free_wording(tradition, wordings):
    assert {tradition_of(wording) for wording in wordings.split("|")} == {tradition}


def test_a_polish_catalogue(collection, files):
    rows = (
        "Sygnatura;Data;Tekst;Miejsce;Tradition\n1;1305 X 15;a;Łódź;kopia z XV w.\n2;1310 II 3;b;;"
    )
    assert take_files(collection, files, {"c.csv": rows}).problems == []
    charter = held(collection)["1"]
    assert (charter["years"], charter["place"]) == ((1305, 1305), "Łódź")
    assert charter["tradition"] == "copy"
    assert charter["metadata"] == {"tradition as written": "kopia z XV w."}


def test_two_fonds_with_the_same_numbers_do_not_overwrite_each_other(collection, files):
    tables = {
        "a.csv": "id,date,text\n1,1300,Sciant",
        "b.csv": "id,date,text\n1,1400,Omnibus",
        "c.csv": "id,date,place\n1,4 May 1300,Oslo",
    }
    [refused] = left_out(take(collection, write_files(files, tables)))
    assert "b.csv, row 2" in refused and "a.csv, with other contents" in refused
    charter = held(collection)["1"]
    assert (charter["text"], charter["years"], charter["place"]) == ("Sciant", (1300, 1300), "Oslo")


def test_paths_from_another_computer(collection, files):
    contents = {
        "c.csv": 'id,image\nA,"C:\\x\\scans\\a.jpg\nscans/b.jpg"\nB,box1/1.jpg\nC,box2/1.jpg',
        **{f"{name}.jpg": page_bytes(n) for n, name in enumerate(["scans/a", "scans/b", "1"])},
    }
    [refused] = left_out(take_files(collection, files, contents))
    assert [name for name, *_ in held(collection)["A"]["pages"]] == ["a.jpg", "b.jpg"]
    assert "charter C" in refused and "was taken for 'box1/1.jpg'" in refused


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ("id,Date (AD),text\n1,1375,a", "No column is named 'date'"),
        ("id,date,text,Text\n1,1375,summary,tenor", "Two columns are named 'text'"),
        ("id,date,text,date\n1,1375,a,1400", "Two columns are named 'date'"),
        ("id,date,notBefore,notAfter,text\n1,,1300,1310,a", "the charter is undated, although"),
    ],
)
def test_a_column_is_not_passed_over_in_silence(collection, files, rows, note):
    [said] = notes(take_files(collection, files, {"c.csv": rows}))
    assert note in said


def test_a_workbooks_ids_keep_the_zeros_that_it_shows(collection, files):
    book = openpyxl.Workbook()
    for row in (["id", "date", "text"], [7, 1375, "a"], [], [8, None, "b"]):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save(files / "c.xlsx")
    take(collection, files / "c.xlsx")
    assert list(held(collection)) == ["007", "8"]


def test_a_licence_may_be_a_charter_and_an_empty_file_is_none(collection, files):
    take(collection, write_files(files, {"Licence.jpg": page_bytes(), "empty.txt": ""}))
    assert list(held(collection)) == ["Licence"]


def test_texts_may_lie_in_a_folder_of_their_own(collection, files):
    names = ["scans/A", "scans/B_r", "scans/B_v", "box1/001", "box2/001"]
    contents = {f"{name}.jpg": page_bytes(number) for number, name in enumerate(names)}
    contents |= {"texts/A.txt": "a", "texts/B.txt": "b", "box2/txt/001.txt": "c"}
    take(collection, write_files(files, contents))
    texts = {name: charter["text"] for name, charter in held(collection).items()}
    assert texts == {"A": "a", "B": "b", "box1/001": "", "box2/001": "c"}


def test_an_export_may_lie_beside_its_catalogue(run, collection, files):
    take(collection, write_files(files, {"c.csv": "id,image\nA,a.jpg", "a.jpg": page_bytes()}))
    run("export", "charters", files / "out.csv")
    assert take(collection, files).summary == "0 added, 0 updated, 2 unchanged, 0 left out."


def test_the_lines_of_an_overlong_cell_do_not_become_charters(collection, files):
    rows = 'id,text\nA,a\nB,"' + "Sciant, presentes\n" * 250_000 + '"\n'
    [refused] = left_out(take_files(collection, files, {"c.csv": rows}))
    assert "row 3" in refused and "the rest of the file was not read" in refused
    assert list(held(collection)) == ["A"]


def test_names_in_a_zip_made_by_windows(collection, files):
    with zipfile.ZipFile(files / "a.zip", "w") as archive:
        archive.writestr("T_nsberg.txt", "Sciant")
    content = (files / "a.zip").read_bytes().replace(b"T_nsberg", "Tønsberg".encode("cp850"))
    take_files(collection, files, {"a.zip": content})
    assert list(held(collection)) == ["Tønsberg"]


TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<publicationStmt><idno type="ISBN">978</idno></publicationStmt><sourceDesc>{}</sourceDesc>
</fileDesc></teiHeader><text><body>{}</body></text></TEI>"""


def test_an_editions_number_and_a_cartularys_date_are_not_the_charters(collection, files):
    cartulary = "<msDesc><history><origin><origDate>1450</origDate></origin></history></msDesc>"
    documents = {
        "a.xml": TEI.format("", "<head><date>1375</date></head><p>Sciant</p>"),
        "b.xml": TEI.format(cartulary, '<div type="charter"><docDate>1200</docDate><p>x</p></div>'),
    }
    take(collection, write_files(files, documents))
    assert {name: c["date"] for name, c in held(collection).items()} == {"a": "1375", "b": "1200"}


def test_a_reports_name_is_checked_before_the_import(run, collection, files):
    write_files(files, {"c.csv": "id,text\n1,a"})
    assert "must end in" in run("import", files / "c.csv", "--report", files / "r.doc").output
    assert held(collection) == {}
