"""A row updates its own charter, and leaves another of the same id alone."""

import subprocess
import sys
from dataclasses import replace

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.formats.records import CharterRecord
from chartadate.workflows.importing.imports import import_records
from tests.support.catalogues import held, left_out, notes, page_bytes, take, write_files

GIFT = (
    "Sciant presentes et futuri quod ego Willelmus filius Roberti dedi et concessi Deo et "
    "ecclesie sancte Marie totam terram meam in Norton cum omnibus pertinenciis suis"
)
LEASE = (
    "Ollum monnum theim sem thetta bref sia eda heyra sendir Thorer prestr kvediu guds ok sina "
    "kunnikt gerande at ek hefir leigt Arna jord mina"
)
SUMMARIES = [
    {"summary": "William gives his land in Norton to the church of St Mary."},
    {"summary": "Thorer, a priest, lets his farm to Arne for three years."},
]
ONE, OTHER = ((page_bytes(seed),) for seed in (1, 2))
FULL = CharterRecord("1", "1300", GIFT, ONE, place="Norton", metadata=SUMMARIES[0])
TEXT, PHOTOGRAPH = CharterRecord("1", "1300", GIFT), CharterRecord("1", images=ONE)
CALENDARED = replace(FULL, text="", images=())


@pytest.mark.parametrize(
    ("first", "changes"),
    [
        (TEXT, {"date": "1400", "text": LEASE}),
        (TEXT, {"text": LEASE}),
        (TEXT, {"date": "1400", "text": "", "stated": frozenset(["text"])}),
        (PHOTOGRAPH, {"images": OTHER}),
        (CALENDARED, {"date": "1400", "metadata": SUMMARIES[1]}),
        (CALENDARED, {"date": "1400", "place": "Oslo"}),
        (FULL, {"text": LEASE, "images": OTHER}),
        (replace(FULL, text="missing"), {"date": "1400", "images": OTHER}),
    ],
)
def test_another_charter_is_left_out(collection, first, changes):
    import_records(collection, OPERATOR, [first])
    before = held(collection)
    report = import_records(collection, OPERATOR, [replace(first, **changes)])
    assert "plainly different" in left_out(report)[0]
    assert (report.clashes, held(collection)) == (1, before)


@pytest.mark.parametrize(
    ("first", "changes"),
    [
        (TEXT, {"date": "1523"}),
        (TEXT, {"text": GIFT.replace("Willelmus", "Henricus")}),
        (TEXT, {"date": "1310", "text": GIFT.replace("u", "v").upper()}),
        (TEXT, {"date": "1310", "text": f"{GIFT}. {LEASE}"}),
        (replace(TEXT, text="Sciant presentes..."), {"date": "1310", "text": GIFT}),
        (replace(TEXT, text="To be transcribed"), {"text": GIFT}),
        (PHOTOGRAPH, {"date": "1300", "text": GIFT, "images": ONE + OTHER}),
        (CALENDARED, {"date": "1523"}),
        (CALENDARED, {"place": "Oslo"}),
        (CALENDARED, {"metadata": SUMMARIES[1]}),
        (FULL, {"images": OTHER}),
        (FULL, {"text": LEASE}),
        (FULL, {"date": "1523", "place": "Oslo", "metadata": SUMMARIES[1]}),
    ],
)
def test_a_correction_updates(collection, first, changes):
    import_records(collection, OPERATOR, [first])
    report = import_records(collection, OPERATOR, [replace(first, **changes)])
    assert (report.updated, report.clashes) == (1, 0)


def test_replacing_is_noted(collection, files):
    import_records(collection, OPERATOR, [TEXT])
    write_files(files, {"c.csv": f"id,date,text\n1,1400,{LEASE}"})
    assert "(other text, date)" in notes(take(collection, files, replace=True))[0]
    assert held(collection)["1"]["text"] == LEASE


def test_a_prefix_makes_no_id_of_an_empty_cell(collection, files):
    report = take(collection, write_files(files, {"c.csv": "id,text\n1,a\n,b"}), prefix="box2/")
    assert (list(held(collection)), report.left_out) == (["box2/1"], 1)


def test_comparing_texts_loads_no_numba():
    code = "import sys, chartadate.text.sameness; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
