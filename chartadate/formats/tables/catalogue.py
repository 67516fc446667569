"""A catalogue's rows as charters, and charters as its rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import repeat

from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import DateError, column_parser, parse_date
from chartadate.formats import records
from chartadate.formats.decisions import DECISION_COLUMNS
from chartadate.formats.records import (
    CharterRecord,
    FormatError,
    ImageFile,
    Problem,
    Reading,
    WebImage,
)
from chartadate.formats.tables.cells import DateCell
from chartadate.formats.tables.columns import list_columns, match_columns
from chartadate.formats.tables.sheets import BadRow, Sheet, column_key
from chartadate.formats.tables.table import Table

FindImage = Callable[[str], ImageFile]

PLAIN_FIELDS = ("text", "language", "place", "hand", "group", "tradition")
LIMITS_UNUSED = (
    "The date is empty, so the charter is undated, although the row gives a first or last year. "
    "To use those columns, take the date from no column."
)
RESULT_COLUMNS = (
    {"estimate", "low90"},
    {"rank", "neighbour"},
    {"cluster", "probability"},
    {"year", "probability"},
    {"decision", "undone_by"},
    {"field", "before", "after"},
)
# Exports name images by their hash, and give the pages' names in this column.
IMAGE_NAMES = "image_names"
CHARTER_COLUMNS = (
    *("id", "date", "year_min", "year_max", "text", "image"),
    *("language", "place", "hand", "group", "tradition", IMAGE_NAMES),
)
_RESERVED = frozenset((*CHARTER_COLUMNS, *DECISION_COLUMNS))


class Catalogue:
    """One table of charters. `find_image` looks for a file that it names."""

    def __init__(
        self, sheet: Sheet, label: str, find_image: FindImage, chosen: Mapping[str, str]
    ) -> None:
        self.sheet, self.label, self.find_image = sheet, label, find_image
        self.columns, self.chosen = sheet.columns, chosen
        self.fields = match_columns(self.columns, chosen)
        self.stated = frozenset("date" if "year" in field else field for field in self.fields)
        self.exported = IMAGE_NAMES in self.columns
        self.characters_read = 0

    def readings(self) -> Iterator[Reading]:
        if (
            any(names <= set(self.columns) for names in RESULT_COLUMNS)
            and "text" not in self.fields
        ):
            cause = "This table holds results, which are computed afresh, so nothing was taken."
            yield self._note(cause)
            return
        if "id" not in self.fields:
            raise FormatError(self._lacking("id"))
        yield from map(self._note, self._doubts())
        number = 0
        for number, cells in self.sheet.rows():
            if isinstance(cells, BadRow):
                reference = cells.first_cell if self.fields["id"] == self.columns[0] else ""
                yield Problem(self.label, number, reference[:100], cells.cause)
            else:
                yield self._record(number, dict(zip(self.columns, cells, strict=True)))
        if not number:
            raise FormatError("The table has no rows under its header.")

    def _note(self, cause: str) -> Problem:
        return Problem(self.label, None, "", cause, left_out=False)

    def _lacking(self, field: str) -> str:
        return f"No column is named '{field}'. {list_columns(self.columns)} {_how_to_choose(field)}"

    def _doubts(self) -> Iterator[str]:
        """What may have been read otherwise than the archivist meant."""
        for name in self.sheet.other_sheets:
            yield f"Only one worksheet is read. To import '{name}' too, save it as its own file."
        unused = [name for name in self.columns if name not in self.fields.values()]
        for name in unused:
            key = column_key(re.sub(r" \(\d+\)$", "", name))
            for field, column in self.fields.items():
                if key == column_key(column) and not self.exported:
                    yield f"Two columns are named '{column}'. {_how_to_choose(field)}"
        if unused and "date" not in self.stated and "date" not in self.chosen:
            yield self._lacking("date")

    def _record(self, number: int, row: dict[str, str]) -> CharterRecord:
        self.characters_read += sum(map(len, row.values())) + len(row)
        cells = {field: row[column] for field, column in self.fields.items()}
        for field in ("date", "year_min", "year_max"):
            if isinstance(cell := cells.get(field), DateCell):
                cells[field] = cell.typed
        for column in self.fields.values():
            row.pop(column, None)
        date, years = self._date(cells)
        unused = cells.get("date") == "" and (cells.get("year_min") or cells.get("year_max"))
        images, web_images = self._images(cells.get("image", ""), row.pop(IMAGE_NAMES, ""))
        return CharterRecord(
            cells["id"],
            date=date,
            years=years,
            images=images,
            web_images=web_images,
            metadata=row,
            stated=self.stated,
            note=LIMITS_UNUSED if unused else "",
            file=self.label,
            row=number,
            estimate=None,
            exported=self.exported,
            **{field: cells.get(field, "") for field in PLAIN_FIELDS},
        )

    def _date(self, cells: dict[str, str]) -> tuple[str, YearRange | None]:
        """The wording and its years. An unreadable wording has none, and is reported later."""
        low, high = cells.get("year_min", ""), cells.get("year_max", "")
        wording = cells.get("date")
        try:
            if wording is None:
                years = _between(low, high)
                return str(years or ""), years
            try:
                return wording, parse_date(wording)
            except DateError:
                return wording, _between(low, high) or self._parse_in_column(wording)
        except DateError:
            return wording or f"{low or '?'} to {high or '?'}", None

    @cached_property
    def _parse_in_column(self) -> Callable[[str], YearRange | None]:
        position = self.columns.index(self.fields["date"])
        return column_parser(
            cells[position] for _, cells in self.sheet.rows() if not isinstance(cells, BadRow)
        )

    def _images(self, cell: str, names: str) -> tuple[tuple[ImageFile, ...], tuple[WebImage, ...]]:
        entries = [entry.strip() for entry in re.split("[|\n]", cell) if entry.strip()]
        files = [self.find_image(e) for e in entries if not records.is_address(e)]
        if names and len(given := names.split("|")) == len(files):
            files = [replace(file, title=name) for file, name in zip(files, given, strict=True)]
        return tuple(files), tuple(
            WebImage(entry) for entry in entries if records.is_address(entry)
        )


def _how_to_choose(field: str) -> str:
    return (
        f"Say which one holds the {field}: under Columns on the Import page, "
        f"or with --column {field}=NAME."
    )


def _between(low: str, high: str) -> YearRange | None:
    first, last = parse_date(low), parse_date(high)
    try:
        return YearRange.of(first.low if first else None, last.high if last else None)
    except ValueError as error:
        raise DateError(str(error)) from error


def as_details(cells: Mapping[str, str]) -> dict[str, str]:
    """A catalogue's other columns, of which none keeps a name that an export uses itself."""
    return {f"{name} (other)" if name in _RESERVED else name: cell for name, cell in cells.items()}


def catalogue_table(charters: Iterable[CharterRecord], metadata_names: Sequence[str]) -> Table:
    rows = (
        [
            charter.reference,
            charter.date,
            charter.years.low if charter.years else None,
            charter.years.high if charter.years else None,
            charter.text,
            "|".join(path for path, _ in charter.pages) if charter.images else "",
            *(charter.language, charter.place, charter.hand, charter.group, charter.tradition),
            "|".join(name.replace("|", "/") for _, name in charter.pages) if charter.images else "",
            *map(charter.metadata.get, metadata_names, repeat("")),
        ]
        for charter in charters
    )
    return Table([*CHARTER_COLUMNS, *metadata_names], rows)
