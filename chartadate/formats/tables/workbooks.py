"""The visible worksheets of an XLSX file, with each cell as the text that it shows."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.xml.constants import SHEET_MAIN_NS

from chartadate.formats import limits
from chartadate.formats.records import FormatError
from chartadate.formats.tables.table import XLSX_ROWS, cell_text

# How a workbook spells the characters that XML cannot hold. openpyxl leaves them so.
CONTROL_CHARACTER = re.compile(r"_x(00[01][0-9A-F]|FFF[EF])_")


class Workbook:
    def __init__(self, path: Path) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                members = archive.infolist()
            self.size = limits.check_expansion(path, members, limits.WORKBOOK_UNPACKED_BYTES)
            content = io.BytesIO(path.read_bytes())
            self._reader = ExcelReader(content, read_only=True, data_only=True, keep_links=False)
            with warnings.catch_warnings(action="ignore"):
                self._reader.read()
                self._parts = {s.name: part.target for s, part in self._reader.parser.find_sheets()}
        except FormatError:
            raise
        except Exception as error:  # openpyxl lets its parsers' own errors through
            raise FormatError("The workbook is damaged, locked or not an XLSX file.") from error
        self.names = [s.title for s in self._reader.wb.worksheets if s.sheet_state == "visible"]

    def rows(self, name: str) -> Generator[list[str], None, None]:
        sheet = self._reader.wb[name]
        sheet.reset_dimensions()  # many programs state them wrongly
        try:
            # openpyxl gives the merged ranges only if it holds the whole workbook in memory.
            with self._reader.archive.open(self._parts[name]) as source:
                merged = _merged_downwards(source)
            rows = (list(map(_as_shown, row)) for row in islice(sheet.iter_rows(), XLSX_ROWS))
            for cells in _fill_merged(merged, rows):
                while cells and not cells[-1]:
                    cells.pop()
                yield [*cells, ""] if len(cells) == 1 else cells
        except Exception as error:
            raise FormatError(f"The worksheet '{name}' is damaged.") from error


def _as_shown(cell: Any) -> str:
    text = cell_text(cell.value)
    if cell.data_type == "n" and text.isdecimal() and not cell.number_format.strip("0"):
        return text.zfill(len(cell.number_format))  # the id 007, kept as 7 in the format 000
    return CONTROL_CHARACTER.sub(lambda escape: chr(int(escape[1], 16)), text)


def _fill_merged(
    starting: dict[int, list[tuple[int, int]]], rows: Iterable[list[str]]
) -> Iterator[list[str]]:
    """Repeat a merged cell, such as a shared date, in the rows below that hold anything else."""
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


def _merged_downwards(source: IO[bytes]) -> dict[int, list[tuple[int, int]]]:
    """By first row: the column, from 0, and the last row."""
    found = defaultdict(list)
    tags = (f"{{{SHEET_MAIN_NS}}}row", f"{{{SHEET_MAIN_NS}}}mergeCell")
    for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
        if cells := element.get("ref"):
            column, first_row, _, last_row = range_boundaries(cells)
            if last_row > first_row:
                found[first_row].append((column - 1, last_row))
        element.clear()
    return found
