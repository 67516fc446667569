"""Training runs: which exist, and which one the portal uses."""

import json
import time
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlite_utils import Database


@dataclass(frozen=True)
class RunReport:
    """What a run learned from and how well it did. It outlives the run's model."""

    trained_count: int
    feature_versions: list[int]
    curve_names: list[str]
    weights: dict[str, float]
    learning_curve: list[dict[str, Any]]
    errors: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Run:
    id: int
    recipe: str
    started_at: float
    finished_at: float
    pruned: bool
    report: RunReport


_COLUMNS = "id, recipe, started_at, coalesce(finished_at, 0), pruned, report"


def _select(db: Database, source: str, *parameters: object) -> list[Run]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM {source}", parameters)
    return [
        Run(run_id, recipe, started, finished, bool(pruned), RunReport(**json.loads(report)))
        for run_id, recipe, started, finished, pruned, report in rows
    ]


def current_run(db: Database) -> Run | None:
    return next(iter(_select(db, "current_run")), None)


def finished_runs(db: Database) -> list[Run]:
    """The runs on the active charters, newest first."""
    return _select(
        db,
        """runs WHERE finished_at IS NOT NULL
        AND practice = (SELECT min(practice) FROM charters) ORDER BY id DESC""",
    )


def begin_run(
    db: Database, recipe: str, practice: bool, started_at: float, report: RunReport
) -> Run:
    """Add a run that nothing shows until `finish_run`."""
    cursor = db.execute(
        "INSERT INTO runs (recipe, practice, started_at, report) VALUES (?, ?, ?, ?)",
        [recipe, practice, started_at, json.dumps(asdict(report))],
    )
    return _select(db, "runs WHERE id = ?", cursor.lastrowid)[0]


def finish_run(db: Database, run_id: int, report: RunReport) -> Run:
    db.execute(
        "UPDATE runs SET finished_at = ?, report = ? WHERE id = ?",
        [time.time(), json.dumps(asdict(report)), run_id],
    )
    choose_run(db, run_id)
    return _select(db, "runs WHERE id = ?", run_id)[0]


def choose_run(db: Database, run_id: int) -> None:
    db.execute(
        "UPDATE runs SET chosen = (SELECT coalesce(max(chosen), 0) + 1 FROM runs) WHERE id = ?",
        [run_id],
    )


def retire_runs(db: Database, keep: int) -> list[int]:
    """Mark all but the `keep` runs chosen last as pruned, and list every pruned run."""
    db.execute(
        """UPDATE runs SET pruned = 1 WHERE id NOT IN
        (SELECT id FROM runs WHERE chosen IS NOT NULL ORDER BY chosen DESC LIMIT ?)""",
        [keep],
    )
    return [run_id for (run_id,) in db.execute("SELECT id FROM runs WHERE pruned")]
