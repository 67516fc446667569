import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from chartadate.access.roles import OPERATOR
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.formats.tables.table import write_table
from chartadate.hands.letterforms import Letterform
from chartadate.store.collection import Collection
from chartadate.workflows.hands.letterform_files import (
    import_letterforms,
    sighting_table,
    vocabulary_table,
)
from chartadate.workflows.importing.imports import import_records


def add_charters(collection):
    scan = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (90, 120), np.uint8)).save(
        scan, "PNG"
    )
    records = [CharterRecord("DN1", images=(scan.getvalue(),))]
    records += [CharterRecord(name, text="text", hand="Ivar") for name in ("DN2", "DN3")]
    import_records(collection, OPERATOR, records)


@pytest.fixture
def load(collection, tmp_path):
    add_charters(collection)

    def load(text):
        path = tmp_path / "forms.csv"
        path.write_text(text, "utf-8")
        return import_letterforms(collection, OPERATOR, path)

    return load


def recorded(collection):
    return [tuple(row[:5]) for row in sighting_table(collection).rows]


@pytest.mark.parametrize(
    "text",
    [
        "id,letter,component,feature,seen\nDN1,a,head,horned,\nDN2,d,,round,unknown",
        "Forms\n\nCharter;Letter;Part;Feature;Present\ndn1;a;Head;HORNED;1\n;;;;\nDN2;d;;round;?",
        "id\tletter-form\tseen\nDN1\ta head: horned\tTRUE\nDN2\td: round\tNA",
        "id,a head: horned,d: round\nDN1,x,no\nDN2,,?",
        "ID,A HEAD: HORNED,D: ROUND,REMARKS\nDN1,1.00,0,checked\nDN2,,?",
    ],
)
def test_each_layout_gives_the_same_entries(collection, load, text):
    report = load(text)
    assert (report.changed, report.problems, report.new_forms) == (2, [], [])
    expected = [("DN1", "a", "head", "horned", "yes"), ("DN2", "d", "", "round", "unknown")]
    assert recorded(collection) == expected


def test_a_hands_name_stands_for_its_charters(collection, load):
    report = load("hand,feature\nIvar,spiky")
    assert report.new_forms == [Letterform("", "", "spiky")]
    assert [row[0] for row in recorded(collection)] == ["DN2", "DN3"]


def test_bad_rows_are_named_and_the_rest_kept(collection, load):
    report = load(
        "id,letter,feature,seen,page,x,y,width,height\n"
        "DN1,d,round\nDN9,d,odd\nDN1,d,\nDN1,d,odd,perhaps\nDN1,d,round,no\n,d,odd\n"
        "DN1,d,odd,yes,2,0,0,1,1\nDN1,d,odd,yes,1,40,40,10,10\nDN1,d,odd,yes,1,0.1\n"
    )
    causes = ["No charter", "no feature", "perhaps", "Row 2", "no id", "page 2", "within", "0 to 1"]
    for row, (problem, cause) in enumerate(zip(report.problems, causes, strict=True), 3):
        assert (problem.file, problem.row) == ("forms.csv", row)
        assert cause in problem.cause
    assert (recorded(collection), report.new_forms) == ([("DN1", "d", "", "round", "yes")], [])


@pytest.mark.parametrize("text", ["", "date,text\n1300,x", "id,letter\nDN1,a", "id,charter,form\n"])
def test_a_file_of_another_kind_is_refused(load, text):
    with pytest.raises(ChartadateError, match=r"forms\.csv: "):
        load(text)


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_exports_come_back_unchanged_and_fill_another_collection(
    collection, load, tmp_path, ending
):
    load('id,letter,feature,x,y,width,height\nDN1,⁊,=tall,"0,25",0.5,10%,0.125\nDN2,d,round')
    load("letter,component,feature,implies\n⁊,,=tall,et: Tironian | ⁊ foot: hooked")
    load("id,letter,feature\nDN1,⁊,=tall")
    assert next(iter(sighting_table(collection).rows))[5:] == [1, 0.25, 0.5, 0.1, 0.125]
    other = Collection(tmp_path / "other")
    add_charters(other)
    for table in (vocabulary_table, sighting_table):
        path = tmp_path / f"export.{ending}"
        write_table(table(collection), path)
        again = import_letterforms(collection, OPERATOR, path)
        assert (again.changed, again.new_forms, again.new_rules, again.problems) == (0, [], 0, [])
        import_letterforms(other, OPERATOR, path)
        assert list(table(other).rows) == list(table(collection).rows)
    other.close()


words = st.text("abcAB þ-", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@given(words, words | st.just(""), words)
def test_a_label_names_its_own_form(letter, component, feature):
    form = Letterform(letter, component, feature)
    assert Letterform.parse(str(form)).identity == form.identity
