"""Worksheet cells merged down several rows, as a date shared by several charters often is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

_SPREADSHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def fill_merged(sheet: Any, rows: Iterable[list[str]]) -> Iterator[list[str]]:
    """Repeat each such cell in the later rows that it covers, unless they are otherwise empty."""
    starting = _merged_downwards(sheet)
    covering: list[tuple[int, int, str]] = []
    for number, cells in enumerate(rows, start=1):
        covering = [merged for merged in covering if merged[1] >= number]
        if any(cells):
            for column, _, text in covering:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        for column, last_row in starting.get(number, ()):
            covering += [(column, last_row, text) for text in cells[column : column + 1]]
        yield cells


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row: the column, from 0, and the last row."""
    from openpyxl.utils import range_boundaries

    found = defaultdict(list)
    # openpyxl gives the merged ranges only if it holds the whole workbook in memory.
    with sheet._get_source() as source:
        tags = (f"{_SPREADSHEET}row", f"{_SPREADSHEET}mergeCell")
        for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
            if cells := element.get("ref"):
                column, first_row, _, last_row = range_boundaries(cells)
                if last_row > first_row:
                    found[first_row].append((column - 1, last_row))
            element.clear()
    return found
