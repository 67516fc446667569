"""Spreadsheets of letter-forms: a row for each hand and form, a grid, or a vocabulary."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from chartadate.formats.records import FormatError, Problem
from chartadate.formats.tables.sheets import BadRow, Sheet, column_key, open_sheet
from chartadate.hands.letterforms import Letterform, Seen
from chartadate.hands.samples import Box

FORM_COLUMNS = ("letter", "component", "feature")
BOX_COLUMNS = ("x", "y", "width", "height")
SIGHTING_COLUMNS = ("id", *FORM_COLUMNS, "seen", "page", *BOX_COLUMNS)
VOCABULARY_COLUMNS = (*FORM_COLUMNS, "implies")
MOST_ENTRIES = 1_000_000

_NOT_FORMS = ("hand", "date", "place", "note", "notes", "remarks", "comment", "comments")
_NAMES = {name: name for name in (*SIGHTING_COLUMNS, "implies", *_NOT_FORMS)} | {
    "charter": "id",
    "charterid": "id",
    "reference": "id",
    "letterform": "feature",
    "form": "feature",
    "part": "component",
    "present": "seen",
    "value": "seen",
}
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "x", "✓", "present"), Seen.YES),
    **dict.fromkeys(("no", "n", "false", "-", "–", "absent"), Seen.NO),
    **dict.fromkeys(("unknown", "?", "na", "n/a", "nan"), Seen.UNKNOWN),
}


@dataclass(frozen=True, slots=True)
class LetterformRow:
    """A letter-form, and where `charter` is given whether that charter or hand shows it."""

    row: int
    charter: str
    form: Letterform
    seen: Seen = Seen.YES
    page: int = 1
    box: Box | None = None
    implies: tuple[Letterform, ...] = ()


def read_letterforms(path: Path, file: str) -> list[LetterformRow | Problem]:
    try:
        sheet = open_sheet(path, lambda name: column_key(name) in _NAMES)
        names = [_NAMES.get(column_key(name), "") for name in sheet.columns]
        if "id" not in names:
            names = ["id" if name == "hand" else name for name in names]
        if twice := [name for name in SIGHTING_COLUMNS if names.count(name) > 1]:
            raise FormatError(f"More than one column could be “{twice[0]}”. Rename the others.")
        if "feature" not in names and ("id" not in names or "letter" in names or len(names) < 2):
            raise FormatError(
                "It needs the columns id, letter, component and feature, "
                "or id and a column of yes or no for each letter-form."
            )
        readings: list[LetterformRow | Problem] = []
        for reading in _readings(sheet, names, file):
            readings.append(reading)
            if len(readings) > MOST_ENTRIES:
                raise FormatError(f"It has over {MOST_ENTRIES:,} entries. Split it in two.")
    except FormatError as error:
        raise FormatError(f"{file}: {error}") from error
    return readings


def _readings(sheet: Sheet, names: list[str], file: str) -> Iterator[LetterformRow | Problem]:
    grid = {} if "feature" in names else dict(enumerate(map(Letterform.parse, sheet.columns)))
    for number, cells in sheet.rows():
        if isinstance(cells, BadRow):
            yield Problem(file, number, "", cells.cause)
            continue
        row = dict(zip(names, cells, strict=True))
        charter = row.get("id", "")
        try:
            if "id" in row and not charter:
                raise FormatError("The row has no id.")
            entries = [
                LetterformRow(number, charter, form, _answer(cell, str(form)))
                for position, form in grid.items()
                if names[position] not in ("id", *_NOT_FORMS) and (cell := cells[position])
            ]
            yield from entries if grid else [_entry(number, row)]
        except FormatError as error:
            yield Problem(file, number, charter[:100], str(error))


def _entry(number: int, row: dict[str, str]) -> LetterformRow:
    letter, component, feature = (row.get(name, "") for name in FORM_COLUMNS)
    if not feature:
        raise FormatError("The row has no feature.")
    seen = _answer(row.get("seen") or "yes", "seen")
    form = Letterform(letter, component, feature) if "letter" in row else Letterform.parse(feature)
    if component and "letter" not in row:
        form = Letterform("", component, feature)
    implies = [Letterform.parse(one) for one in row.get("implies", "").split("|") if one.strip()]
    return LetterformRow(number, row.get("id", ""), form, seen, *_crop(row), tuple(implies))


def _answer(cell: str, column: str) -> Seen:
    try:
        return _ANSWERS.get(cell.casefold()) or {0.0: Seen.NO, 1.0: Seen.YES}[_number(cell)]
    except (KeyError, ValueError):
        cause = f"“{cell[:40]}” under “{column[:60]}” should be yes, no or unknown."
        raise FormatError(cause) from None


def _crop(row: dict[str, str]) -> tuple[int, Box | None]:
    cells = [row.get("page") or "1", *(row.get(name, "") for name in BOX_COLUMNS)]
    if not any(cells[1:]):
        return 1, None
    try:
        page, x, y, width, height = map(_number, cells)
        if page.is_integer():
            return int(page), (x, y, width, height)
    except ValueError:
        pass
    raise FormatError("A crop needs a page number, and x, y, width and height from 0 to 1.")


def _number(cell: str) -> float:
    """No number here reaches a thousand, so a comma can only be a decimal comma."""
    number = float(cell.removesuffix("%").replace(",", "."))
    return number / 100 if cell.endswith("%") else number
