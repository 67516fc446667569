"""Excel's workbooks since 2007."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.xml.constants import ARC_APP, SHEET_MAIN_NS

from chartadate.formats.tables.cells import Calendar, Merged, fill_merged
from chartadate.formats.tables.table import cell_text

# How a workbook spells the characters that XML cannot hold. openpyxl leaves them so.
CONTROL_CHARACTER = re.compile(r"_x(00[01][0-9A-F]|FFF[EF])_")


class XlsxSheets:
    def __init__(self, path: Path) -> None:
        content = io.BytesIO(path.read_bytes())
        self._reader = ExcelReader(content, read_only=True, data_only=True, keep_links=False)
        with warnings.catch_warnings(action="ignore"):
            self._reader.read()
            self._parts = {s.name: part.target for s, part in self._reader.parser.find_sheets()}
        book, archive = self._reader.wb, self._reader.archive
        book._date_formats = set()  # or openpyxl makes dates of numbers, and loses some
        program = archive.read(ARC_APP) if ARC_APP in archive.namelist() else b""
        self._calendar = Calendar(book.epoch, julian=b"LibreOffice" in program)
        self.names: list[str] = [s.title for s in book.worksheets if s.sheet_state == "visible"]

    def rows(self, name: str) -> Iterator[list[str]]:
        sheet = self._reader.wb[name]
        sheet.reset_dimensions()  # many programs state them wrongly
        # openpyxl gives the merged ranges only if it holds the whole workbook in memory.
        with self._reader.archive.open(self._parts[name]) as source:
            merged = _merged_downwards(source)
        return fill_merged(merged, (list(map(self._text, row)) for row in sheet.iter_rows()))

    def _text(self, cell: Any) -> str:
        if cell.data_type == "n" and cell.value is not None:
            return self._calendar.number(cell.value, cell.number_format)
        return CONTROL_CHARACTER.sub(lambda escape: chr(int(escape[1], 16)), cell_text(cell.value))


def _merged_downwards(source: IO[bytes]) -> Merged:
    found = defaultdict(list)
    tags = (f"{{{SHEET_MAIN_NS}}}row", f"{{{SHEET_MAIN_NS}}}mergeCell")
    for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
        if cells := element.get("ref"):
            column, first_row, _, last_row = range_boundaries(cells)
            if last_row > first_row:
                found[first_row].append((column - 1, last_row))
        element.clear()
    return found
