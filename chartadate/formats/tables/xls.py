"""Excel's workbooks before 2007."""

import io
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import olefile
import xlrd

from chartadate.formats.tables.cells import DAY_ZERO, MAC_DAY_ZERO, Calendar, fill_merged


class XlsSheets:
    def __init__(self, path: Path) -> None:
        # xlrd can unpack the file itself, but goes round for ever in some damaged ones.
        with olefile.OleFileIO(str(path)) as file:
            content = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
        self._book = xlrd.open_workbook(
            file_contents=content,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
        )
        self._calendar = Calendar(MAC_DAY_ZERO if self._book.datemode else DAY_ZERO)
        self.names: list[str] = [s.name for s in self._book.sheets() if not s.visibility]

    def rows(self, name: str) -> Iterator[list[str]]:
        sheet = self._book.sheet_by_name(name)
        merged = defaultdict(list)
        for rows_above, last_row, column, _ in sheet.merged_cells:
            merged[rows_above + 1].append((column, last_row))
        return fill_merged(merged, (list(map(self._text, row)) for row in sheet.get_rows()))

    def _text(self, cell: Any) -> str:
        match cell.ctype:
            case xlrd.XL_CELL_NUMBER | xlrd.XL_CELL_DATE:
                style = self._book.format_map[self._book.xf_list[cell.xf_index].format_key]
                return self._calendar.number(cell.value, style.format_str or "General")
            case xlrd.XL_CELL_BOOLEAN:
                return str(bool(cell.value))
            case xlrd.XL_CELL_ERROR:
                return str(xlrd.error_text_from_code[cell.value])
        return str(cell.value)
