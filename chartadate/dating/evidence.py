"""What a model may see of a charter."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from chartadate.dates.ranges import YearRange
from chartadate.image.facts import PageFeatures, legible
from chartadate.text.plain import PlainText

# Names of the curves that pool all experts of one kind.
LANGUAGE = "Language"
IMAGE = "Image"
LETTERFORMS = "Letter-forms"
# Before the name of a letter-form that was looked for and not found.
ABSENT = "no "


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the experts may see of one charter. Any part may be missing."""

    text: PlainText = PlainText("")  # noqa: RUF009
    pages: tuple[PageFeatures, ...] = ()
    letterforms: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Example:
    """A charter of the collection. It trains if it has a date, and is predicted in any case."""

    key: int
    evidence: Evidence
    date: YearRange | None = None
    group: str = ""


def has_evidence(evidence: Evidence, kind: str) -> bool:
    if kind == LANGUAGE:
        return bool(evidence.text)
    if kind == IMAGE:
        return bool(legible(evidence.pages))
    return bool(evidence.letterforms)


def rows_with(evidences: Sequence[Evidence], kind: str) -> list[int]:
    return [row for row, evidence in enumerate(evidences) if has_evidence(evidence, kind)]


class Recipe(StrEnum):
    """A way of training. Each measures a page in its own way."""

    DEFAULT = "default"
    PAPER = "paper"
