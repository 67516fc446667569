"""A worksheet's cells as text: numbers in their formats, dates, and merged cells."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from chartadate.formats.tables.table import cell_text

# By first row, from 1: the column, from 0, and the last row.
Merged = Mapping[int, list[tuple[int, int]]]

DAY_ZERO = datetime.datetime(1899, 12, 30)
MAC_DAY_ZERO = datetime.datetime(1904, 1, 1)
_YEARS_AS_DAYS = range(500, 2101)
_FIRST_GREGORIAN_DAY = datetime.date(1582, 10, 15)
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
# The usual format of dates goes by these names, but is shown with the whole year.
_SHORT_DATE = ("mm-dd-yy", "m/d/yy", "m/d/yy h:mm")


class DateCell(str):
    """A number in a date's format. As the date of a charter, it stands for what was `typed`."""

    __slots__ = ("typed",)
    typed: str


@dataclass(frozen=True)
class Calendar:
    """How a workbook counts its days. LibreOffice shows Julian dates before October 1582."""

    day_zero: datetime.datetime = DAY_ZERO
    julian: bool = True

    def number(self, value: float, number_format: str) -> str:
        codes = _codes(number_format)
        if "d" in codes or "y" in codes or "mmm" in codes:
            return self.date(value, whole_year="yyy" in codes or codes in _SHORT_DATE)
        if "h" in codes or "s" in codes:
            return str(datetime.timedelta(seconds=round(value * 86_400)))
        text = cell_text(value)
        if text.isdecimal() and not number_format.strip("0"):
            return text.zfill(len(number_format))  # the id 007, kept as 7 in the format 000
        return text

    def date(self, days: float, *, whole_year: bool) -> str:
        """A spreadsheet takes 1375 for a day in 1903, and gives "4 May" the present year."""
        # Excel counts a 29 February 1900.
        leap = self.day_zero == DAY_ZERO and 0 < days < 60
        try:
            day = (self.day_zero + datetime.timedelta(days + leap)).date()
        except OverflowError:  # 13750204
            return cell_text(days)
        early = day < _FIRST_GREGORIAN_DAY
        cell = DateCell(_julian(day) if early and self.julian else day)
        if days % 1 == 0 and int(days) in _YEARS_AS_DAYS:
            cell.typed = str(int(days))
        elif days > 0 and not whole_year:
            cell.typed = f"{day.day} {_MONTHS[day.month - 1]}"
        elif early and not self.julian and _julian(day)[:4] != cell[:4]:
            cell.typed = "/".join(sorted((_julian(day), cell)))  # it may have been either
        else:
            cell.typed = str(cell)
        return cell


@lru_cache(maxsize=256)
def _codes(number_format: str) -> str:
    """A format without its literal text, colours and locale."""
    return re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]|general|standard', "", number_format.lower())


def _julian(day: datetime.date) -> str:
    # From 1 March of the year 0, so that a leap day ends each four years.
    year, rest = divmod(4 * (day.toordinal() + 307) + 3, 1461)
    month, rest = divmod(5 * (rest // 4) + 2, 153)
    return f"{year + month // 10:04}-{(month + 2) % 12 + 1:02}-{rest // 5 + 1:02}"


def fill_merged(starting: Merged, rows: Iterable[list[str]]) -> Iterator[list[str]]:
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
