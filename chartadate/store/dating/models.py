"""Trained models: which exist, and which one the portal uses. Their table is called `runs`."""

import json
import time
from dataclasses import asdict, dataclass, field
from sqlite3 import Connection
from typing import Any


@dataclass(frozen=True)
class TrainingReport:
    """What a model learned from and how well it did. It outlives the model's file."""

    trained_count: int
    feature_versions: list[int]
    curve_names: list[str]
    weights: dict[str, float]
    learning_curve: list[dict[str, Any]]
    errors: list[dict[str, Any]] = field(default_factory=list)
    # A `DatedSpan` for each kind of evidence, the largest first. Models of format 1 have none.
    spans: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class StoredModel:
    id: int
    recipe: str
    started_at: float
    finished_at: float
    pruned: bool
    report: TrainingReport


_COLUMNS = "id, recipe, started_at, coalesce(finished_at, 0), pruned, report"


def _select(db: Connection, source: str, *parameters: object) -> list[StoredModel]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM {source}", parameters)
    return [
        StoredModel(
            model_id, recipe, started, finished, bool(pruned), TrainingReport(**json.loads(report))
        )
        for model_id, recipe, started, finished, pruned, report in rows
    ]


def current_model(db: Connection) -> StoredModel | None:
    return next(iter(_select(db, "current_run")), None)


def finished_models(db: Connection) -> list[StoredModel]:
    """The models of the active charters, newest first."""
    return _select(
        db,
        """runs WHERE finished_at IS NOT NULL
        AND practice = (SELECT practice FROM active_set) ORDER BY id DESC""",
    )


def begin_model(
    db: Connection, recipe: str, practice: bool, started_at: float, report: TrainingReport
) -> StoredModel:
    """Add a model that nothing shows until `finish_model`."""
    cursor = db.execute(
        "INSERT INTO runs (recipe, practice, started_at, report) VALUES (?, ?, ?, ?)",
        [recipe, practice, started_at, json.dumps(asdict(report))],
    )
    return _select(db, "runs WHERE id = ?", cursor.lastrowid)[0]


def finish_model(db: Connection, model_id: int, report: TrainingReport) -> StoredModel:
    db.execute(
        "UPDATE runs SET finished_at = ?, report = ? WHERE id = ?",
        [time.time(), json.dumps(asdict(report)), model_id],
    )
    choose_model(db, model_id)
    return _select(db, "runs WHERE id = ?", model_id)[0]


def choose_model(db: Connection, model_id: int) -> None:
    db.execute(
        "UPDATE runs SET chosen = (SELECT coalesce(max(chosen), 0) + 1 FROM runs) WHERE id = ?",
        [model_id],
    )


def retire_models(db: Connection, keep: int) -> list[int]:
    """Mark all but the `keep` models chosen last as pruned, and list every pruned one."""
    db.execute(
        """UPDATE runs SET pruned = 1 WHERE id NOT IN
        (SELECT id FROM runs WHERE chosen IS NOT NULL ORDER BY chosen DESC LIMIT ?)""",
        [keep],
    )
    return [model_id for (model_id,) in db.execute("SELECT id FROM runs WHERE pruned")]
