"""Which Python `make run` picks. These Pythons are stand-ins, so nothing is fetched."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "make_venv.sh"
PYTHON = """#!/bin/sh
case "$1 $2" in
    -c*) [ {kind} != old ] || {{ echo "it is older than 3.11"; exit 1; }} ;;
    "-m venv") mkdir -p .venv/bin; cp "$0" .venv/bin/python; echo {name} > .venv/chosen ;;
    "-m pip") cp "$0" .venv/bin/uv ;;
    "pip install") [ {kind} = good ] ;;
esac
"""


@pytest.mark.parametrize(
    ("programs", "chosen"),
    [
        ({"python3": "good", "python3.12": "good"}, "python3"),
        ({"python3": "old", "python3.12": "good"}, "python3.12"),
        ({"python3": "unbuilt", "python3.12": "good", "cc": ""}, "python3.12"),
        ({"python3": "old", "python3.13": "unbuilt", "cc": ""}, "python3.13"),
        ({"python3": "unbuilt"}, None),
        ({"python3": "old", "cc": ""}, None),
    ],
)
def test_it_picks_a_python_that_works_or_says_what_is_needed(tmp_path, files, programs, chosen):
    for tool in ("cat", "cp", "head", "mkdir", "rm", "sh"):
        (files / tool).symlink_to(shutil.which(tool))
    for name, kind in programs.items():
        (files / name).write_text(PYTHON.format(name=name, kind=kind))
        (files / name).chmod(0o755)
    result = subprocess.run(
        ["sh", SCRIPT], cwd=tmp_path, env={"PATH": str(files)}, capture_output=True, text=True
    )
    assert (result.returncode == 0) == (tmp_path / ".venv/bin/uv").exists() == bool(chosen)
    if chosen:
        assert (tmp_path / ".venv/chosen").read_text().strip() == chosen
    else:
        assert "needs Python 3.11 to 3.14" in result.stderr
