"""Spreadsheets as people save them: find the header, then give the rows under it as text."""

import csv
import re
import unicodedata
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from chartadate.formats import limits
from chartadate.formats.encodings import Decoder, read_json
from chartadate.formats.limits import check_size
from chartadate.formats.records import FormatError
from chartadate.formats.tables.cells import DateCell
from chartadate.formats.tables.table import CONTINUED, cell_text, unescape_formula
from chartadate.formats.tables.workbooks import WORKBOOK_KINDS, Workbook

DELIMITERS = ",;\t|"
WORKBOOK_ENDINGS = tuple(WORKBOOK_KINDS)
HEADER_WITHIN_ROWS = 30
TOO_LONG = f"A cell is longer than {limits.TEXT_CHARACTERS:,} characters"
BAD_QUOTES = "A quotation mark is unclosed, or is not doubled inside a quoted cell"

csv.field_size_limit(4 * limits.TEXT_CHARACTERS)


@dataclass(frozen=True, slots=True)
class BadRow:
    first_cell: str
    cause: str


Rows = Generator[list[str] | BadRow, None, None]


@dataclass(frozen=True)
class Sheet:
    """A table within a file. `rows` reads the file afresh each time, a row at a time."""

    header: list[str]
    header_row: int
    read: Callable[[], Rows]
    size: int  # roughly how many characters it holds
    other_sheets: tuple[str, ...] = ()  # that look like tables of the same kind
    encoding: str = "utf-8"

    @property
    def columns(self) -> list[str]:
        return [name for name in self.header if not self._continues(name)]

    def _continues(self, name: str) -> str | None:
        match = CONTINUED.fullmatch(name)
        return match[1] if match and match[1] in self.header else None

    def rows(self) -> Iterator[tuple[int, list[str] | BadRow]]:
        """Each row that holds anything, with the number that a spreadsheet shows for it."""
        width = len(self.header)
        parts = [
            (position, self.header.index(whole))
            for position, name in enumerate(self.header)
            if (whole := self._continues(name))
        ]
        with closing(self.read()) as rows:
            for number, cells in islice(enumerate(rows, 1), self.header_row, None):
                if isinstance(cells, BadRow):
                    yield number, cells
                    continue
                if not cells:
                    continue
                if any(cell.strip() for cell in cells[width:]):
                    yield number, BadRow(cells[0], _too_wide(width))
                    continue
                if len(cells) == 1 < width and cells[0].strip():
                    yield number, BadRow(cells[0], "The line is not a row: it has no separator.")
                    continue
                cells = cells[:width] + [""] * (width - len(cells))
                for position, whole_position in parts:
                    cells[whole_position] += cells[position]
                for position, _ in reversed(parts):
                    del cells[position]
                cells = [cell if type(cell) is DateCell else cell.strip() for cell in cells]
                if any(cells) and cells != self.header:
                    yield number, cells


def _too_wide(width: int) -> str:
    return (
        f"The row has more cells than the header's {width}. "
        "A cell that holds the separator needs quotation marks around it."
    )


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """A column's name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name.replace("#", "no")).casefold())


def open_sheet(
    path: Path, is_known: Callable[[str], bool], decoder: Decoder | None = None
) -> Sheet:
    """The table whose header has most known names, whatever the separator or worksheet."""
    check_size(path, limits.CATALOGUE_BYTES)
    readers: dict[str, Callable[[], Rows]]
    size = path.stat().st_size
    in_workbook, encoding = path.suffix.lower() in WORKBOOK_ENDINGS, "utf-8"
    if in_workbook:
        size = (workbook := Workbook(path)).size
        readers = {name: partial(workbook.rows, name) for name in workbook.names}
    elif path.suffix.lower() == ".json":
        readers = {"": partial(_json_rows, path)}
    else:
        encoding = (decoder or Decoder()).encoding_of(path)
        readers = {mark: partial(_delimited_rows, path, encoding, mark) for mark in DELIMITERS}
    headers = {name: found for name, read in readers.items() if (found := _header(read, is_known))}
    if not headers:
        raise FormatError("The file is empty, or holds no table.")
    best = max(headers, key=lambda name: headers[name][0])
    _, number, cells = headers[best]
    if len(cells) > limits.COLUMNS:
        raise FormatError(f"The table has {len(cells):,} columns; the limit is {limits.COLUMNS}.")
    others = [name for name in headers if in_workbook and name != best and headers[name][0][0]]
    return Sheet(_named(cells), number, readers[best], size, tuple(others), encoding)


def _header(
    read: Callable[[], Rows], is_known: Callable[[str], bool]
) -> tuple[tuple[int, int], int, list[str]] | None:
    """The likeliest header among the first rows: its score, its number and its cells."""
    with closing(read()) as rows:
        filled = (
            (number, cells)
            for number, cells in enumerate(rows, 1)
            if isinstance(cells, BadRow) or any(cell.strip() for cell in cells)
        )
        first = list(islice(filled, HEADER_WITHIN_ROWS))
    best = None
    for number, cells in first:
        if isinstance(cells, BadRow):
            continue
        names = {cell.strip() for cell in cells} - {""}
        # "Date:" is more often a label in the title than a column's name.
        known = sum(1 if n.endswith(":") else 3 for n in names if len(n) < 100 and is_known(n))
        score = (known, len(names))
        # A fuller row wins over a title, but not over a header that lacks a name or two.
        if (
            best is None
            or known > best[0][0]
            or (known == best[0][0] and best[0][1] < 2 < score[1])
        ):
            best = (score, number, cells)
    return best


def _named(cells: list[str]) -> list[str]:
    """Give each column a name of its own."""
    names: list[str] = []
    for position, cell in enumerate(cells, 1):
        name = " ".join(cell.split()) or f"Column {position}"
        names.append(f"{name} ({position})" if name in names else name)
    return names


def _delimited_rows(path: Path, encoding: str, delimiter: str) -> Rows:
    line = ""

    def lines() -> Iterator[str]:
        nonlocal line
        while line := file.readline(8 * limits.TEXT_CHARACTERS):
            yield line

    with path.open(encoding=encoding, errors="replace") as file:
        reader = csv.reader(lines(), delimiter=delimiter, strict=True, skipinitialspace=True)
        while True:
            first_line = reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                too_long, several_lines = "field limit" in str(error), reader.line_num > first_line
                if too_long and several_lines:
                    # There is no telling where the cell ends and the next row begins.
                    yield BadRow("", f"{TOO_LONG}, so the rest of the file was not read.")
                    return
                if too_long or delimiter != "\t" or several_lines or not line:
                    where = f"lines {first_line} to {reader.line_num} of the file"
                    yield BadRow("", f"{TOO_LONG if too_long else BAD_QUOTES} ({where}).")
                    continue
                cells = line.split("\t")  # many TSV files quote nothing
            yield [unescape_formula(cell) for cell in cells]


def _json_rows(path: Path) -> Rows:
    entries = read_json(path, limits.DOCUMENT_BYTES)
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise FormatError("This JSON is neither a IIIF manifest nor a list of charters.")
    columns = list({name: None for entry in entries for name in entry})
    yield columns
    for entry in entries:
        yield [cell_text(entry.get(name)) for name in columns]
