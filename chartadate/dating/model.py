"""A trained model. It never changes, so any number of threads may use it at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from chartadate.dating import archive
from chartadate.dating.batches import batches
from chartadate.dating.fusion import Fusion, Hearing
from chartadate.dating.groups import UNSEEN, Groups
from chartadate.dating.panels import Panel
from chartadate.dating.readers import LETTERFORMS, offers
from chartadate.dating.records import IMAGE, LANGUAGE, Evidence, Prediction, Predictions
from chartadate.dating.timeline import Indices, Timeline, normalised
from chartadate.features.image.survey import page_problem

_DUPLICATE = 0.3
_NOUNS = {LANGUAGE: "text", IMAGE: "handwriting", LETTERFORMS: "set of letter-forms"}
_PLURALS = {LANGUAGE: "texts", IMAGE: "images", LETTERFORMS: "letter-forms"}


@dataclass(frozen=True, eq=False)
class Model:
    recipe: str
    timeline: Timeline
    groups: Groups
    panels: list[Panel]  # the largest first
    fusion: Fusion

    def save(self, folder: Path) -> None:
        archive.save(self, folder)

    @classmethod
    def load(cls, folder: Path) -> "Model":
        return archive.load(folder)

    def panel(self, kind: str) -> Panel | None:
        return next((panel for panel in self.panels if panel.kind == kind), None)

    def predict(
        self,
        evidence: Evidence,
        leave_out: int | None = None,
        group: str = "",
        hold_out_duplicates: bool = False,
    ) -> Prediction:
        """Date one charter, without the example whose key is `leave_out`, its group or `group`."""
        groups = self.groups.of(leave_out, group)
        if hold_out_duplicates:
            groups = self._with_duplicates([evidence], groups)
        return self.predict_held_out([evidence], groups)[0]

    def predict_many(
        self, evidences: Sequence[Evidence], hold_out_duplicates: bool = False
    ) -> Predictions:
        groups = np.full((len(evidences), 1), UNSEEN)
        if hold_out_duplicates:
            groups = self._with_duplicates(evidences, groups)
        return self.predict_held_out(evidences, groups)

    def predict_held_out(self, evidences: Sequence[Evidence], groups: Indices) -> Predictions:
        """Date each charter without the group numbers in its row of `groups`."""
        verdicts, places = [], np.full((len(self.panels), len(evidences)), -1)
        for panel, place in zip(self.panels, places, strict=True):
            rows = [row for row, evidence in enumerate(evidences) if offers(evidence, panel.kind)]
            place[rows] = range(len(rows))
            opinions = panel.experts.consult([evidences[row] for row in rows], groups[rows])
            verdicts.append(panel.judge(opinions, groups[rows]))
        return self.conclude(evidences, groups, Hearing(verdicts, places))

    def conclude(
        self, evidences: Sequence[Evidence], groups: Indices, hearing: Hearing
    ) -> Predictions:
        heard = hearing.heard
        posterior = np.zeros((len(evidences), self.timeline.length), np.float32)
        for mix in hearing.mixes():
            having = np.flatnonzero((np.isin(range(len(heard)), mix) == heard.T).all(axis=1))
            for rows in (having[batch] for batch in batches(len(having), 4000)):
                posterior[rows] = normalised(
                    self.fusion.fuse(hearing, mix, rows, groups[rows, 0])
                    if len(mix) > 1
                    else hearing.log_curves(mix[0], rows)
                )
        no_basis = [
            "" if known else self._no_basis(evidence)
            for evidence, known in zip(evidences, posterior.max(axis=1, initial=0), strict=True)
        ]
        return Predictions(self.timeline.first_year, posterior, no_basis, self._curves(hearing))

    def _with_duplicates(self, evidences: Sequence[Evidence], groups: Indices) -> Indices:
        """Add the group of any dated charter that is far nearer than all the others."""
        for panel in self.panels:
            if panel.kind != LETTERFORMS:
                rows = [row for row, each in enumerate(evidences) if offers(each, panel.kind)]
                opinions = panel.experts.consult([evidences[row] for row in rows], groups[rows])
                same = opinions["nearest"][:, 0] < _DUPLICATE * opinions["lead"][:, 0]
                groups = np.pad(groups, ((0, 0), (0, 1)), constant_values=UNSEEN)
                groups[rows, -1] = np.where(same, opinions["closest"], UNSEEN)
        return np.take_along_axis(groups, np.argsort(groups == UNSEEN, kind="stable"), axis=1)

    def _curves(self, hearing: Hearing) -> dict[str, Any]:
        experts, kinds = {}, {}
        for panel, verdicts, places, heard in zip(
            self.panels, hearing.verdicts, hearing.places, hearing.heard, strict=True
        ):
            if panel.kind != LETTERFORMS:
                for name, curves in zip(panel.experts.names, verdicts.expert_curves, strict=True):
                    experts[name] = _laid_out(curves, places, heard)
            pooled = np.exp(np.maximum(verdicts.log_curves, -20)).astype(np.float16)
            kinds[panel.kind] = _laid_out(pooled, places, heard)
        return experts | {
            kind: kinds[kind] for kind in (LETTERFORMS, LANGUAGE, IMAGE) if kind in kinds
        }

    def _no_basis(self, evidence: Evidence) -> str:
        reasons = [
            f"the {noun} is unlike any that the model has learned from"
            if self.panel(kind)
            else f"the model has not learned from {_PLURALS[kind]}"
            for kind, noun in _NOUNS.items()
            if offers(evidence, kind)
        ]
        if evidence.pages and not offers(evidence, IMAGE):
            reasons.append(page_problem(evidence.pages[0]))
        return ", and ".join(reasons) or "there is no text or image to go by"


def _laid_out(curves: np.ndarray, places: Indices, heard: np.ndarray) -> np.ndarray:
    """A row for every charter, of zeros where the panel was not heard."""
    if heard.all() and (places == np.arange(len(places))).all():
        return curves
    laid_out = np.zeros((len(places), curves.shape[1]), curves.dtype)
    laid_out[heard] = curves[places[heard]]
    return laid_out
