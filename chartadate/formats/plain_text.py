"""Many charters' texts in one file, each under a heading."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from chartadate.dates.spellings import parse_date
from chartadate.formats.decisions import DECISION_COLUMNS, reads_as
from chartadate.formats.encodings import Decoder
from chartadate.formats.records import CONTRIBUTORS, PRACTICE_MARK, CharterRecord

CARRIED = (CONTRIBUTORS, PRACTICE_MARK, *DECISION_COLUMNS)
HEADING = re.compile(r"=== (.+) ===")
DETAIL = re.compile(r"--- (\w+): (.*)")
# A line of the charter's own that looks like ours gets a backslash in front.
LOOKALIKE = re.compile(r"^(?=\\*(?:===|---) )", re.MULTILINE)
ESCAPED = re.compile(r"^\\(?=\\*(?:===|---) )", re.MULTILINE)


def write_texts(charters: Iterable[CharterRecord], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        for charter in charters:
            details = {
                "date": charter.date,
                "years": "" if reads_as(charter.date, charter.years) else str(charter.years),
                **{name: charter.metadata.get(name, "") for name in CARRIED},
            }
            file.write(f"=== {charter.reference} ===\n")
            file.writelines(
                f"--- {k}: {' '.join(v.splitlines())}\n" for k, v in details.items() if v
            )
            file.write(LOOKALIKE.sub(r"\\", charter.text) + "\n\n")


def has_headings(path: Path, decoder: Decoder) -> bool:
    with decoder.open(path) as file:
        return bool(HEADING.fullmatch(file.readline(1000).strip()))


def read_texts(path: Path, label: str, decoder: Decoder) -> Iterator[CharterRecord]:
    reference, row = "", 0
    details: dict[str, str] = {}
    lines: list[str] = []

    def record() -> CharterRecord:
        return CharterRecord(
            reference,
            date=details.pop("date", ""),
            years=parse_date(details.pop("years", "")),
            text=ESCAPED.sub("", "".join(lines)),
            metadata=details,
            file=label,
            row=row,
            exported=True,
        )

    with decoder.open(path) as file:
        for number, line in enumerate(file, 1):
            if heading := HEADING.fullmatch(line.rstrip()):
                if reference:
                    yield record()
                reference, row, details, lines = heading[1], number, {}, []
            elif not lines and (detail := DETAIL.fullmatch(line.rstrip())):
                details[detail[1]] = detail[2]
            else:
                lines.append(line)
    yield record()
