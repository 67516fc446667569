import json
import random
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from chartadate.cli import main
from chartadate.practice.wording import compose

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run(practice_collection):
    def invoke(*arguments, status=0):
        environment = {"CHARTADATE_COLLECTION": str(practice_collection.folder)}
        result = CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output if status else result.stdout

    return invoke


def test_train_then_evaluate(run):
    assert "Model 2 (default recipe) learned from 48 dated charters" in run("train")
    report = json.loads(run("evaluate", "--json"))
    assert (report["model"], report["practice"], report["held_out"]) == (2, True, 48)
    assert {"Language", "Image", "All"} <= {row["estimator"] for row in report["errors"]}
    assert "say nothing of accuracy" in run("evaluate")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_date_reads_a_text_but_not_its_year(run, tmp_path, encoding):
    path = tmp_path / "charter.txt"
    path.write_text(compose(1220, random.Random(0)) + " Datum anno domini 1450.", encoding)
    answer = json.loads(run("date", "--text", str(path), "--json"))
    assert (
        (answer["low90"] or 0) <= answer["low50"] <= answer["estimate"] <= answer["high90"] < 1350
    )
    assert answer["stated_year"] == 1450


def test_date_takes_an_image_or_a_guess_alone(run, practice_collection):
    image = next(path for path in (practice_collection.folder / "images").glob("*/*"))
    assert "Image" in json.loads(run("date", "--image", str(image), "--json"))["experts"]
    assert json.loads(run("date", "--guess", "1300-1350", "--json"))["estimate"] == 1325


def test_date_names_what_it_cannot_read(run, tmp_path):
    (tmp_path / "scan.jpg").write_text("not a picture")
    assert "scan.jpg" in run("date", "--image", str(tmp_path / "scan.jpg"), status=1)
    assert "whenever" in run("date", "--guess", "whenever", status=1)


def test_reading_commands_create_no_collection(run, tmp_path):
    for arguments in (("--collection", "%s", "evaluate"), ("evaluate", "--collection", "%s")):
        named = [argument.replace("%s", str(tmp_path / "typo")) for argument in arguments]
        assert "There is no collection" in run(*named, status=1)
    assert not (tmp_path / "typo").exists()


def test_backup_and_restore(run, tmp_path):
    backup = str(tmp_path / "backup.zip")
    run("backup", backup)
    assert "exists" in run("backup", backup, status=1)
    assert "already holds a collection" in run("restore", backup, status=1)
    run("restore", backup, "--collection", str(tmp_path / "copy"))
    assert run("evaluate", "--collection", str(tmp_path / "copy")) == run("evaluate")


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "chartadate", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not re.search(r"\b(numpy|streamlit|sqlite_utils|PIL)\b", imported)


def test_every_command_and_option_is_documented():
    manual = (DOCS / "commands.md").read_text("utf-8")

    def names(command, path):
        yield path
        yield from (p.opts[0] for p in command.params if isinstance(p, click.Option))
        if isinstance(command, click.Group):
            for name in command.list_commands(None):
                yield from names(command.get_command(None, name), f"{path} {name}")

    assert [name for name in names(main, "chartadate") if name not in manual] == []
