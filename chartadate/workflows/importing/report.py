"""What an import did, and what it has to say about the rest."""

from dataclasses import dataclass, field
from typing import Any

from chartadate.formats.records import Problem
from chartadate.formats.tables.table import Table
from chartadate.formats.xml.divisions import DivisionKind
from chartadate.store.importing.catalogue import CatalogueEntry

# Beyond these, problems are counted but not listed.
LISTED_LEFT_OUT = 10_000
LISTED_NOTES = 1_000
LISTED_WORDINGS = 500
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
    not_original: int = 0
    left_out: int = 0  # rows, or whole files
    flawed: int = 0  # rows with an unreadable date or image, whether left out or not
    clashes: int = 0  # rows with the id of a plainly different charter, likewise
    emptied: int = 0  # fields that had a value
    notes: int = 0
    photographs: int = 0  # charters whose pages are on the web
    problems: list[Problem] = field(default_factory=list)
    samples: list[SampleCharter] = field(default_factory=list)  # the first few charters
    # For each free wording of a tradition: what it was read as, and in how many rows.
    traditions: dict[str, tuple[str, int]] = field(default_factory=dict)
    divisions: dict[str, DivisionKind] = field(default_factory=dict)  # of editions, by name
    number: int = field(default=0, compare=False)  # in the log of imports

    @property
    def charters(self) -> int:
        return self.added + self.updated + self.unchanged

    @property
    def summary(self) -> str:
        return (
            f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} unchanged, "
            f"{self.left_out:,} left out."
        )

    def count(self, reference: str, outcome: str, entry: CatalogueEntry, wording: str) -> None:
        """Count a charter that was added, updated or unchanged, with its tradition's wording."""
        date, text, tradition = (entry.fields.get(k, "") for k in ("date", "text", "tradition"))
        self.added += outcome == "added"
        self.updated += outcome == "updated"
        self.unchanged += outcome == "unchanged"
        self.dated += entry.years is not None
        self.with_text += bool(text)
        self.with_images += bool(entry.pages)
        self.not_original += tradition not in ("", "original")
        self.photographs += bool(entry.web_images)
        if len(self.samples) < SAMPLES:
            years, pages = str(entry.years or "undated"), len(entry.pages or entry.web_images)
            opening = " ".join(text[:200].split())
            self.samples.append(SampleCharter(reference, outcome, date, years, pages, opening))
        if (wording := wording.strip()[:200]) and wording.lower() != tradition:
            _, rows = self.traditions.get(wording, ("", 0))
            if rows or len(self.traditions) < LISTED_WORDINGS:
                self.traditions[wording] = tradition, rows + 1

    @property
    def wordings(self) -> list[tuple[str, str, int]]:
        """Each wording, its reading and its count; first those that bar from training."""
        rows = ((wording, kind, count) for wording, (kind, count) in self.traditions.items())
        return sorted(rows, key=lambda row: (row[1] == "original", -row[2]))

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
        kinds = {name: DivisionKind(**kind) for name, kind in saved.get("divisions", {}).items()}
        return cls(**{**saved, "problems": problems, "samples": samples, "divisions": kinds})
