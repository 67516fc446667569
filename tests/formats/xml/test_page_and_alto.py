import random

import pytest
from lxml import etree

from chartadate.formats.xml.page_and_alto import read_alto, read_page


def line(text):
    return f"<TextLine><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>"


def region(name, inner="", kind="TextRegion", attributes=""):
    return f'<{kind} id="{name}" {attributes}>{inner or line(name)}</{kind}>'


def transkribus_cell(name, row, column):
    return region(name, kind="TableCell", attributes=f'row="{row}" col="{column}"')


def standard_cell(name, row, column):
    role = f'<Roles><TableCellRole rowIndex="{row}" columnIndex="{column}"/></Roles>'
    return region(name, role + line(name))


def words(order, *regions):
    names = "".join(f'<RegionRefIndexed index="{n}" regionRef="{r}"/>' for n, r in enumerate(order))
    page = f"<ReadingOrder><OrderedGroup>{names}</OrderedGroup></ReadingOrder>{''.join(regions)}"
    root = etree.fromstring(f'<PcGts xmlns="urn:page"><Page>{page}</Page></PcGts>')
    return read_page(root).text.split("\n")


@pytest.mark.parametrize("cell", [transkribus_cell, standard_cell])
def test_a_table_is_read_in_its_place_by_row_and_column(cell):
    chance = random.Random(0)
    for _ in range(10):
        places = [(row, column) for row in range(chance.randint(1, 12)) for column in range(3)]
        cells = [cell(f"{row}.{column}", row, column) for row, column in places]
        chance.shuffle(cells)
        parts = [region("a"), region("t", "".join(cells), "TableRegion"), region("b"), region("x")]
        chance.shuffle(parts)
        assert words("bta", *parts) == ["b", *(f"{r}.{c}" for r, c in places), "a", "x"]


def test_a_table_that_the_order_omits_goes_by_its_own_index():
    index = 'custom="readingOrder {index:1;}"'
    table = region("t", transkribus_cell("c", 0, 0), "TableRegion", index)
    assert words("ba", region("a"), region("b"), table) == ["b", "c", "a"]


def test_the_order_may_name_cells_and_nested_regions():
    cells = standard_cell("c", 0, 0) + standard_cell("d", 0, 1) + standard_cell("e", 1, 0)
    assert words("dca", region("a"), region("t", cells, "TableRegion")) == list("deca")
    whole = "<TextEquiv><Unicode>c d</Unicode></TextEquiv>"
    nested = region("n", region("c") + region("d") + whole)
    assert words("na", region("a"), nested) == list("cda")
    assert words("dac", region("a"), nested) == list("dac")
    assert words("", region("r", whole)) == ["c d"]


def test_altos_order_may_name_a_table_a_block_or_a_line():
    def block(name):
        string = f'<TextLine ID="{name}1"><String CONTENT="{name}"/></TextLine>'
        return f'<TextBlock ID="{name}">{string}</TextBlock>'

    order = "".join(f'<ElementRef REF="{name}"/>' for name in ("b1", "t a"))
    table = f'<ComposedBlock ID="t">{block("c")}{block("d")}</ComposedBlock>'
    layout = f"<Layout>{block('x')}{block('a')}{table}{block('b')}</Layout>"
    root = etree.fromstring(f"<alto><ReadingOrder>{order}</ReadingOrder>{layout}</alto>")
    assert read_alto(root).text.split() == list("bcdax")
