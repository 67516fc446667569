"""A table, and writing it as CSV, TSV, XLSX or JSON with no cell that a spreadsheet would run."""

import csv
import datetime
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from chartadate.errors import ChartadateError

# Text that a spreadsheet would run gets an apostrophe in front. So does such text with
# apostrophes of its own, which lets a reader take exactly one off again.
FORMULA = re.compile(r"['\s]*[=+\-@]|'*[\t\r]")
XLSX_CELL_CHARACTERS = 16_000  # Excel holds 32,767 UTF-16 units, and a letter may take two
XLSX_ROWS = 1_048_576
CONTINUED = re.compile(r"(.*) \(continued \d+\)")


@dataclass(frozen=True)
class Table:
    """Cells are text, numbers, booleans or None. `rows` may be a generator, used once."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


def escape_formula(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text


def _plain(cell: Any) -> Any:
    """NumPy's scalars as Python's, a missing number as None, and other objects as text."""
    cell = cell.item() if hasattr(cell, "item") else cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    return cell if cell is None or isinstance(cell, int) else str(cell)


def _plain_rows(table: Table) -> Iterator[list[Any]]:
    return ([c if type(c) in (str, int) else _plain(c) for c in row] for row in table.rows)


def _write_delimited(table: Table, file: IO[bytes], delimiter: str) -> None:
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
    # Quoted text stays in one cell even where a spreadsheet expects semicolons.
    csv.writer(text, delimiter=delimiter).writerow(escape_formula(str(c)) for c in table.columns)
    csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [escape_formula(cell) if cell and isinstance(cell, str) else cell for cell in row]
        for row in _plain_rows(table)
    )
    text.detach()


def _write_json(table: Table, file: IO[bytes]) -> None:
    file.write(b"[")
    for number, row in enumerate(_plain_rows(table)):
        entry = json.dumps(dict(zip(table.columns, row, strict=True)), ensure_ascii=False)
        file.write(f"{',' if number else ''}\n{entry}".encode(errors="replace"))
    file.write(b"\n]\n")


def _write_xlsx(table: Table, file: IO[bytes]) -> None:
    import xlsxwriter

    # If a write fails, XlsxWriter leaves its archive open, which later prints a traceback.
    with xlsxwriter.Workbook(packed := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        columns = [str(column) for column in table.columns]
        for number, row in enumerate(_plain_rows(table), 1):
            if number >= XLSX_ROWS:
                raise ChartadateError("A workbook cannot hold so many rows. Choose CSV instead.")
            for position, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(number, position, cell)
                    continue
                for part, start in enumerate(range(0, len(cell), XLSX_CELL_CHARACTERS)):
                    column = _continuation(columns, position, part) if part else position
                    sheet.write_string(number, column, cell[start : start + XLSX_CELL_CHARACTERS])
        bold = workbook.add_format({"bold": True})
        for position, name in enumerate(columns):
            sheet.write_string(0, position, name, bold)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns), 16)
    file.write(packed.getbuffer())


def _continuation(columns: list[str], position: int, part: int) -> int:
    """The column, added at the end if need be, for a later part of an overlong cell."""
    name = f"{columns[position]} (continued {part})"
    if name not in columns:
        columns.append(name)
    return columns.index(name)


WRITERS: dict[str, Callable[[Table, IO[bytes]], None]] = {
    "csv": partial(_write_delimited, delimiter=","),
    "tsv": partial(_write_delimited, delimiter="\t"),
    "xlsx": _write_xlsx,
    "json": _write_json,
}


def table_bytes(table: Table, ending: str) -> bytes:
    file = io.BytesIO()
    WRITERS[ending](table, file)
    return file.getvalue()


def table_format(path: Path) -> str:
    ending = path.suffix.lower().removeprefix(".")
    if ending not in WRITERS:
        raise ChartadateError(f"{path.name} must end in one of .{', .'.join(WRITERS)}.")
    return ending


def write_table(table: Table, path: Path) -> None:
    """Write in the format that the file's ending names."""
    write = WRITERS[table_format(path)]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write(table, file)


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
    return "" if value is None else str(value)
