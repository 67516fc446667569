"""The visible worksheets of a workbook, with each cell as the text that it shows."""

import zipfile
from collections.abc import Generator
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name

from chartadate.formats import limits
from chartadate.formats.records import FormatError
from chartadate.formats.tables.table import XLSX_ROWS

# The module that reads each. Their libraries are slow to load.
WORKBOOK_KINDS = {".xlsx": "xlsx", ".xlsm": "xlsx", ".xls": "xls", ".ods": "ods"}


class Workbook:
    def __init__(self, path: Path) -> None:
        kind = WORKBOOK_KINDS[path.suffix.lower()]
        sheets_of = resolve_name(f"{__package__}.{kind}:{kind.title()}Sheets")
        try:
            self.size = _unpacked_size(path, zipped=kind != "xls")
            self._sheets = sheets_of(path)
        except FormatError:
            raise
        except Exception as error:  # the libraries let their parsers' own errors through
            cause = f"The workbook is damaged, locked or not an {kind.upper()} file."
            raise FormatError(cause) from error
        self.names: list[str] = self._sheets.names

    def rows(self, name: str) -> Generator[list[str], None, None]:
        try:
            for cells in islice(self._sheets.rows(name), XLSX_ROWS):
                while cells and not cells[-1]:
                    cells.pop()
                yield [*cells, ""] if len(cells) == 1 else cells
        except FormatError:
            raise
        except Exception as error:
            raise FormatError(f"The worksheet '{name}' is damaged.") from error


def _unpacked_size(path: Path, *, zipped: bool) -> int:
    if not zipped:
        limits.check_size(path, limits.WORKBOOK_UNPACKED_BYTES)
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return limits.check_expansion(path, archive.infolist(), limits.WORKBOOK_UNPACKED_BYTES)
