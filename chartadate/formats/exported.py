"""Charters on their way out, and the catalogue that holds them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from chartadate.dates.ranges import YearRange
from chartadate.formats.tables import Table

# Exports name images by their hash, and give the pages' names in this column.
IMAGE_NAMES = "image_names"
CHARTER_COLUMNS = (
    *("id", "date", "year_min", "year_max", "text", "image"),
    *("language", "place", "hand", "group", "tradition", IMAGE_NAMES),
)


@dataclass(frozen=True, slots=True)
class EstimatedDate:
    year: int
    interval: YearRange  # holds 90% of the probability


@dataclass(frozen=True, slots=True)
class ExportedCharter:
    """A charter as it stands after transcription and decisions."""

    reference: str
    date: str
    years: YearRange | None
    text: str
    pages: Sequence[tuple[str, str]]  # each image's path and name
    language: str
    place: str
    hand: str
    group: str
    tradition: str
    metadata: dict[str, str]  # the contributors too
    estimate: EstimatedDate | None = None


def catalogue_table(charters: Iterable[ExportedCharter], metadata_names: Sequence[str]) -> Table:
    rows = (
        [
            charter.reference,
            charter.date,
            charter.years.low if charter.years else None,
            charter.years.high if charter.years else None,
            charter.text,
            "|".join(path for path, _ in charter.pages),
            *(charter.language, charter.place, charter.hand, charter.group, charter.tradition),
            "|".join(name.replace("|", "/") for _, name in charter.pages),
            *(charter.metadata.get(name, "") for name in metadata_names),
        ]
        for charter in charters
    )
    return Table([*CHARTER_COLUMNS, *metadata_names], rows)
