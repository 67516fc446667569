"""A trained model. It never changes, so any number of threads may use it at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from chartadate import serialising
from chartadate.arrays import Floats, Indices
from chartadate.batches import slices
from chartadate.dates.caveats import Caveat
from chartadate.dating.ensemble import Ensemble
from chartadate.dating.evidence import (
    IMAGE,
    LANGUAGE,
    LETTERFORMS,
    Evidence,
    has_evidence,
    rows_with,
)
from chartadate.dating.fusion import Fusion, Stack
from chartadate.dating.groups import Groups
from chartadate.dating.predictions import Predictions
from chartadate.dating.timeline import Timeline
from chartadate.errors import ModelError
from chartadate.image.facts import LOST, page_problem
from chartadate.text.plain import PlainText
from chartadate.vectors import softmax

_NOUNS = {LANGUAGE: "text", IMAGE: "handwriting", LETTERFORMS: "set of letter-forms"}
_PLURALS = {LANGUAGE: "texts", IMAGE: "images", LETTERFORMS: "letter-forms"}
# A long text is probed a phrase at a time, so that it takes no longer than this many words.
_MOST_PROBES = 200
_MOST_WORDS_READ = 100_000


@dataclass(frozen=True, eq=False)
class Model:
    recipe: str
    timeline: Timeline
    groups: Groups
    ensembles: list[Ensemble]  # the largest first
    fusion: Fusion

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            serialising.dump(self, file)

    @classmethod
    def load(cls, path: Path) -> "Model":
        """Its arrays are mapped, not read."""
        try:
            # Copy-on-write, because Numba would compile everything again for read-only arrays.
            return serialising.load(np.memmap(path, mode="c"))
        except (OSError, ValueError) as error:
            raise ModelError(f"{path} cannot be read ({error}). Train a new model.") from error

    def ensemble(self, kind: str) -> Ensemble | None:
        return next((ensemble for ensemble in self.ensembles if ensemble.kind == kind), None)

    def predict(self, evidences: Sequence[Evidence], groups: Indices | None = None) -> Predictions:
        """Date each charter without the groups in its row of `groups`; see `Groups.of`."""
        groups = self.groups.of([()] * len(evidences)) if groups is None else groups
        pooled, places = [], np.full((len(self.ensembles), len(evidences)), -1)
        for ensemble, place in zip(self.ensembles, places, strict=True):
            rows = rows_with(evidences, ensemble.kind)
            place[rows] = range(len(rows))
            outputs = ensemble.experts.predict([evidences[row] for row in rows], groups[rows])
            pooled.append(ensemble.pool_outputs(outputs, groups[rows]))
        return self.fuse(evidences, groups, Stack(pooled, places))

    def nearest(
        self, evidences: Sequence[Evidence], kind: str, count: int, groups: Indices | None = None
    ) -> list[dict[int, float]]:
        """For each, the keys of the most similar training charters, the closest first, with 1 for
        the same and 0 for the unrelated."""
        groups = self.groups.of([()] * len(evidences)) if groups is None else groups
        found: list[dict[int, float]] = [{} for _ in evidences]
        if (ensemble := self.ensemble(kind)) and (rows := rows_with(evidences, kind)):
            batches = ensemble.experts.batches([evidences[row] for row in rows], groups[rows])
            for shard, some, inputs in batches:
                closest = shard.nearest(inputs, groups[rows][some], count)
                for row, keys in zip(some, closest, strict=True):
                    found[rows[row]] = keys
        return found

    def fuse(self, evidences: Sequence[Evidence], groups: Indices, stack: Stack) -> Predictions:
        applies = stack.applies
        posterior = np.zeros((len(evidences), self.timeline.length), np.float32)
        for subset in stack.subsets():
            having = np.flatnonzero((np.isin(range(len(applies)), subset) == applies.T).all(axis=1))
            for rows in (having[batch] for batch in slices(len(having), 4000)):
                posterior[rows] = softmax(
                    self.fusion.fuse(stack, subset, rows, groups[rows, 0])
                    if len(subset) > 1
                    else stack.log_curves(subset[0], rows)
                )
        no_basis = [
            "" if known else self._no_basis(evidence)
            for evidence, known in zip(evidences, posterior.max(axis=1, initial=0), strict=True)
        ]
        lost = np.array([any(LOST in page for page in e.pages) for e in evidences], bool)
        curves, caveats = self._curves(stack), stack.caveats | Caveat.LOST_IMAGE * lost
        return Predictions(self.timeline.first_year, posterior, no_basis, curves, caveats)

    def _curves(self, stack: Stack) -> dict[str, Any]:
        experts, kinds = {}, {}
        for ensemble, pooled, places, applies in zip(
            self.ensembles, stack.pooled, stack.places, stack.applies, strict=True
        ):
            if ensemble.kind != LETTERFORMS:
                for name, curves in zip(ensemble.experts.names, pooled.expert_curves, strict=True):
                    experts[name] = _laid_out(curves, places, applies)
            curves = np.exp(np.maximum(pooled.log_curves, -20)).astype(np.float16)
            kinds[ensemble.kind] = _laid_out(curves, places, applies)
        return experts | {
            kind: kinds[kind] for kind in (LETTERFORMS, LANGUAGE, IMAGE) if kind in kinds
        }

    def _no_basis(self, evidence: Evidence) -> str:
        reasons = [
            f"the {noun} is unlike any that the model has learned from"
            if self.ensemble(kind)
            else f"the model has not learned from {_PLURALS[kind]}"
            for kind, noun in _NOUNS.items()
            if has_evidence(evidence, kind)
        ]
        if evidence.pages and not has_evidence(evidence, IMAGE):
            reasons.append(page_problem(evidence.pages[0]))
        return ", and ".join(reasons) or "there is no text or image to go by"


def _laid_out(curves: np.ndarray, places: Indices, applies: np.ndarray) -> np.ndarray:
    """A row for every charter, of zeros where the ensemble was not heard."""
    if applies.all() and (places == np.arange(len(places))).all():
        return curves
    laid_out = np.zeros((len(places), curves.shape[1]), curves.dtype)
    laid_out[applies] = curves[places[applies]]
    return laid_out


def word_pulls(model: Model, evidence: Evidence, groups: Indices) -> Floats:
    """For each word, by how many years the processes would date the text earlier without it."""
    words, ensemble = evidence.text.split(), model.ensemble(LANGUAGE)
    if ensemble is None or len(words) < 2:
        return np.zeros(len(words), np.float32)
    probes = int(np.clip(_MOST_WORDS_READ // len(words), 8, _MOST_PROBES))
    phrases = np.array_split(np.arange(len(words)), min(probes, len(words)))
    without = [" ".join(words[: phrase[0]] + words[phrase[-1] + 1 :]) for phrase in phrases]
    [(shard, _, _)] = ensemble.experts.batches([evidence], groups)
    inputs = ensemble.experts.vectorizer.transform(
        [evidence, *(Evidence(PlainText(text)) for text in without)]
    )
    held_out = shard.targets.held_out(groups)
    by_space = shard.distances(inputs, np.repeat(held_out, len(phrases) + 1, axis=0))
    years = shard.targets.middles - shard.targets.middles[~held_out[0]].mean()
    estimates = np.mean(
        [
            solver.kernel(expert.distances(by_space)) @ solver.coefficients(years, held_out[0])
            for expert, solver in zip(shard.experts, shard.solvers, strict=True)
            if expert.most_charters is None
        ],
        axis=0,
    )
    sizes = [len(phrase) for phrase in phrases]
    return np.repeat((estimates[0] - estimates[1:]) / sizes, sizes).astype(np.float32)
