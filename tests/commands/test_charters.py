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
