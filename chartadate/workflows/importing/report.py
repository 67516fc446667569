"""What an import did, and what it has to say about the rest."""

from dataclasses import dataclass, field
from typing import Any

from chartadate.formats.records import Problem
from chartadate.formats.tables.table import Table

# Beyond these, problems are counted but not listed.
LISTED_LEFT_OUT = 10_000
LISTED_NOTES = 1_000
SAMPLES = 10


@dataclass(frozen=True)
class SampleCharter:
    """How a charter was read."""

    reference: str
    outcome: str
    date: str
    years: str
    pages: int
    opening: str


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    dated: int = 0
    with_text: int = 0
    with_images: int = 0
    left_out: int = 0  # rows, or whole files
    flawed: int = 0  # rows with an unreadable date or image, whether left out or not
    notes: int = 0
    photographs: int = 0  # charters whose pages are on the web
    problems: list[Problem] = field(default_factory=list)
    samples: list[SampleCharter] = field(default_factory=list)  # the first few charters

    @property
    def charters(self) -> int:
        return self.added + self.updated + self.unchanged

    @property
    def summary(self) -> str:
        return (
            f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} unchanged, "
            f"{self.left_out:,} left out."
        )

    def add(self, problem: Problem) -> None:
        if problem.left_out:
            self.left_out += 1
            listed = self.left_out <= LISTED_LEFT_OUT
        else:
            self.notes += 1
            listed = self.notes <= LISTED_NOTES
        if listed:
            self.problems.append(problem)

    def problem_table(self) -> Table:
        """Those left out first, then the notes."""
        return Table(
            ["Outcome", "File", "Row", "Charter", "Cause"],
            [
                ["Left out" if p.left_out else "Note", p.file, p.row, p.charter, p.cause]
                for p in sorted(self.problems, key=lambda problem: not problem.left_out)
            ],
        )

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "ImportReport":
        problems = [Problem(**problem) for problem in saved["problems"]]
        samples = [SampleCharter(**sample) for sample in saved["samples"]]
        return cls(**{**saved, "problems": problems, "samples": samples})
