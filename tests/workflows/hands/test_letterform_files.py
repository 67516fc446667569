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
from chartadate.workflows.hands import letterforms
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

    def load(text, **options):
        path = tmp_path / "forms.csv"
        path.write_text(text, "utf-8")
        return import_letterforms(collection, OPERATOR, path, **options)

    return load


def recorded(collection):
    return [tuple(row[:5]) for row in sighting_table(collection).rows]


@pytest.mark.parametrize(
    "text",
    [
        "id,letter,component,feature,seen\nDN1,a,head,horned,\nDN2,d,,round,unknown",
        "Forms\n\nCharter;Letter;Part;Feature;Present\ndn1;a;Head;HORNED;1\n;;;;\nDN2;d;;round;?",
        "id\tletter-form\tseen\nDN1\ta head: horned\tTRUE\nDN2\td: round\tNA",
        "id,a head: horned,d: round\nDN1,x,\nDN2,,?",
        "ID,A HEAD: HORNED,D: ROUND,REMARKS\nDN1,1.00,,checked\nDN2,,?",
    ],
)
def test_each_layout_gives_the_same_entries(collection, load, text):
    report = load(text)
    assert (report.changed, report.problems, report.new_forms) == (2, [], [])
    expected = [("DN1", "a", "head", "horned", "yes"), ("DN2", "d", "", "round", "unknown")]
    assert recorded(collection) == expected


def key_of(collection, label):
    [key] = letterforms.add_letterforms(collection, OPERATOR, [Letterform.parse(label)])
    return key


def test_a_grid_of_five_yes_and_fifteen_no_is_a_quarter(collection, load):
    import_records(collection, OPERATOR, [CharterRecord(f"t{n}", text="x") for n in range(22)])
    cells = ["yes"] * 5 + ["no"] * 14 + ["0", "?", ""]
    grid = "id,d: upright\n" + "".join(f"t{n},{cell}\n" for n, cell in enumerate(cells))
    assert (load(grid).changed, load(grid).changed) == (21, 0)
    found, key = letterforms.described_hands(collection), key_of(collection, "d: upright")
    assert found.count(found.charters, [key]) == {key: (5, 20)}


def test_a_list_of_forms_seen_can_stand_for_a_whole_grid(collection, load):
    text = "id,form,seen\nDN1,a head: horned\nDN2,d: upright\nDN1,d: upright,?"
    assert (load(text, complete=True).changed, load(text, complete=True).changed) == (5, 0)
    absent = [row[:4] for row in recorded(collection) if row[4] == "no"]
    assert absent == [("DN2", "a", "head", "flat-topped"), ("DN2", "a", "head", "horned")]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("id,d: round,spiky\nDN1,perhaps,yes\nDN2,yes,", ["DN2"]),
        ("id,d: round,spiky\nDN3,no,\nIvar,yes,yes", ["DN3"]),
        ("id,form,seen\nDN3,d: round,no\nIvar,d: round,yes", ["DN3"]),
    ],
)
def test_a_row_that_is_left_out_saves_nothing(collection, load, text, kept):
    report = load(text)
    assert (len(report.problems), report.new_forms) == (1, [])
    assert [row[0] for row in recorded(collection)] == kept


def test_an_old_export_undoes_no_change_to_the_vocabulary(collection, load, tmp_path):
    load("id,a head: horned,d: upright,d: round\nDN1,yes,yes,no")
    tables = {tmp_path / "forms.xlsx": sighting_table, tmp_path / "rules.csv": vocabulary_table}
    for path, table in tables.items():
        write_table(table(collection), path)
    horned, upright, box, two = (
        key_of(collection, label)
        for label in ("a head: horned", "d: upright", "a: box-shaped", "a: two-compartment")
    )
    letterforms.retire_letterform(collection, OPERATOR, horned)
    letterforms.reword_letterform(collection, OPERATOR, upright, Letterform("d", "", "straight"))
    letterforms.set_rule(collection, OPERATOR, (box, two), holds=False)
    before = [list(table(collection).rows) for table in tables.values()]
    reports = [import_letterforms(collection, OPERATOR, path) for path in tables]
    assert [list(table(collection).rows) for table in tables.values()] == before
    assert [one.retired for one in reports] == [
        ["a head: horned"],
        ["a head: horned", "a: box-shaped → a: two-compartment"],
    ]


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
    load("id,d: upright\nDN2,no")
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
