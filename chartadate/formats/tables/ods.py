"""OpenDocument spreadsheets, a row at a time. They hold each cell's text beside its value."""

import datetime
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

from lxml import etree

from chartadate.formats import limits
from chartadate.formats.records import FormatError
from chartadate.formats.tables.cells import Calendar, fill_merged
from chartadate.formats.tables.table import XLSX_ROWS, cell_text

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_SHEET, _ROW = f"{TABLE}table", f"{TABLE}table-row"
_BREAKS = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_COLUMNS = 16_384
_LONGEST_GAP = 100


class OdsSheets:
    def __init__(self, path: Path) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        self._calendar = Calendar()
        self.names: list[str] = []
        hidden = set()
        for element in self._elements(f"{STYLE}table-properties", f"{TABLE}null-date", _SHEET):
            if element.get(f"{TABLE}display") == "false":
                hidden.add(element.getparent().get(f"{STYLE}name"))
            elif day_zero := element.get(f"{TABLE}date-value"):
                self._calendar = Calendar(datetime.datetime.fromisoformat(day_zero))
            elif element.tag == _SHEET and element.get(f"{TABLE}style-name") not in hidden:
                self.names.append(element.get(f"{TABLE}name"))

    def _elements(self, *tags: str) -> Iterator[Any]:
        with self._archive.open("content.xml") as source:
            for _, element in etree.iterparse(source, tag=(*tags, _ROW), resolve_entities=False):
                if element.tag in tags:
                    yield element
                element.clear()

    def rows(self, name: str) -> Iterator[list[str]]:
        merged: dict[int, list[tuple[int, int]]] = defaultdict(list)
        return fill_merged(merged, self._rows(name, merged))

    def _rows(self, name: str, merged: dict[int, list[tuple[int, int]]]) -> Iterator[list[str]]:
        """Each row's merged cells are entered in `merged` before it is given."""
        number, given, characters = 1, 0, 0
        for row in self._elements(_ROW):
            if next(row.iterancestors(_SHEET)).get(f"{TABLE}name") != name:
                continue
            cells: list[str] = []
            column = 0
            for cell in row:
                if (height := int(cell.get(f"{TABLE}number-rows-spanned", 1))) > 1:
                    merged[number].append((column, number + height - 1))
                times = min(int(cell.get(f"{TABLE}number-columns-repeated", 1)), _COLUMNS - column)
                if text := self._text(cell):
                    cells += [""] * (column - len(cells)) + [text] * times
                column += times
            times = min(int(row.get(f"{TABLE}number-rows-repeated", 1)), XLSX_ROWS)
            # A few bytes may stand for any number of repeated cells.
            characters += times * (len(cells) + sum(map(len, cells)))
            if characters > limits.WORKBOOK_UNPACKED_BYTES:
                limit = limits.megabytes(limits.WORKBOOK_UNPACKED_BYTES)
                raise FormatError(f"The worksheet '{name}' would unpack to more than {limit}.")
            if cells:  # most sheets end in a million empty rows
                yield from map(list, repeat(cells[:0], number - 1 - given))
                yield from map(list, repeat(cells, times))
                given = number - 1 + times
            number += times

    def _text(self, cell: Any) -> str:
        shown = "\n".join(_paragraph(p) for p in cell.iterchildren(f"{TEXT}p", f"{TEXT}h"))
        match cell.get(f"{OFFICE}value-type"):
            case "float" | "percentage" | "currency":
                value = cell_text(float(cell.get(f"{OFFICE}value")))
                return shown if shown.lstrip("0") == value else value
            case "date":
                year, _, rest = cell.get(f"{OFFICE}date-value").partition("-")
                if len(year) != 4:
                    return shown
                days = (
                    datetime.datetime.fromisoformat(f"{year}-{rest[:5]}") - self._calendar.day_zero
                )
                return self._calendar.date(days.days, whole_year=year in (shown or year))
        return shown


def _paragraph(element: Any) -> str:
    if element.tag in _BREAKS:
        return _BREAKS[element.tag] * min(int(element.get(f"{TEXT}c", 1)), _LONGEST_GAP)
    return (element.text or "") + "".join(_paragraph(e) + (e.tail or "") for e in element)
