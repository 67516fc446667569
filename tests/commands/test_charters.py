import os
import subprocess
import sys

from click.testing import CliRunner

from chartadate.cli import main
from tests.support.catalogues import held, write_files


def test_bad_rows_fail_the_command_but_not_the_good_rows(collection, files, run):
    write_files(files, {"c.csv": "Akt,date,text\nA,1300,a\nB\x1b[2J,Easter,b"})
    result = run("import", files / "c.csv", "--column", "id=Akt", "--report", files / "r.csv")
    assert result.exit_code == 1
    assert "c.csv, row 3, charter B" in result.output
    assert "\x1b" not in result.output
    assert "1 added" in result.output
    assert "Easter" in (files / "r.csv").read_text("utf-8")
    assert list(held(collection)) == ["A"]


def test_a_missing_source_fails(files, run):
    result = run("import", files / "none.csv")
    assert result.exit_code == 1
    assert "none.csv: There is no such file" in result.output


def test_a_preview_creates_no_collection(files, tmp_path):
    write_files(files, {"c.csv": "id,date,text\nA,s. xiv,Omnibus"})
    arguments = ["import", "--preview", str(files), "--collection", str(tmp_path / "new")]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0
    assert "A | 1301–1400 | 0 pages | Omnibus" in result.output
    assert not (tmp_path / "new").exists()


def test_import_export_and_import_again(files, run):
    assert run("import", write_files(files, {"c.csv": "id,text\nA,a"})).exit_code == 0
    assert run("export", "charters", files / "out.xlsx").exit_code == 0
    assert "0 added, 0 updated, 1 unchanged" in run("import", files / "out.xlsx").output
    assert run("export", "estimates", files / "out.csv").exit_code == 1


def test_a_second_box_is_left_out_prefixed_or_replaces_and_is_undone(collection, files, run):
    write_files(files, {"1.csv": "id,date,place\n1,1300,Oslo", "2.csv": "id,date,place\n1,1400,Ås"})
    assert "undo-import 1" in run("import", files / "1.csv").output
    first, refused = held(collection), run("import", files / "2.csv")
    assert (refused.exit_code, held(collection)) == (1, first)
    assert all(words in refused.output for words in ("2.csv, row 2", "--prefix", "--replace"))
    assert run("import", files / "2.csv", "--prefix", "box2/").exit_code == 0
    assert run("import", files / "2.csv", "--replace").exit_code == 0
    assert {name: c["place"] for name, c in held(collection).items()} == {"1": "Ås", "box2/1": "Ås"}

    assert "1 | place | Oslo | Ås" in run("undo-import", "--list", 4).output
    assert "Undid import 4" in run("undo-import").output
    assert run("undo-import", 3).exit_code == 0
    assert held(collection) == first
    assert run("undo-import", "--list").output.count("undone") == 2
    for number, cause in (3, "already been undone"), (9, "no import 9"):
        result = run("undo-import", number)
        assert (result.exit_code, cause in result.output) == (1, True)


def test_withdraw_list_and_restore(collection, files, run):
    run("import", write_files(files, {"c.csv": "id,text\nA,a\nB,b"}))
    assert run("withdraw", "A", "C").exit_code == 1
    assert run("withdraw").output == ""
    assert run("withdraw", "A", "--note", "A beach").exit_code == 0
    assert (list(held(collection)), run("withdraw").output) == (["B"], "A | A beach\n")
    assert run("withdraw", "--restore", "B").exit_code == 1
    assert run("withdraw", "--restore", "A").exit_code == 0
    assert list(held(collection)) == ["A", "B"]


def test_a_preview_can_be_redirected_in_a_windows_code_page(files, tmp_path):
    write_files(files, {"c.csv": 'id,text,tradition\nŁ1,þeim ꝓ,"Orig. Perg., Siegel verloren"'})
    command = [sys.executable, "-m", "chartadate", "import", "--preview", files]
    environment = os.environ | {
        "PYTHONIOENCODING": "cp1252",
        "CHARTADATE_COLLECTION": str(tmp_path),
    }
    output = subprocess.check_output(command, env=environment).decode("cp1252")
    assert "þeim \\ua753" in output
    assert "Read as original: Orig. Perg., Siegel verloren (1)" in output
