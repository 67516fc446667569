"""A panel is all the experts on one kind of evidence, with the pool that fuses them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.dating.batches import batches, in_threads
from chartadate.dating.experts import BATCH, Circle, Inputs, Opinions, opinion_type, take
from chartadate.dating.familiarity import Trust, appraise
from chartadate.dating.groups import folds_of
from chartadate.dating.pools import Pool
from chartadate.dating.readers import Reader
from chartadate.dating.records import Evidence
from chartadate.dating.routing import Router
from chartadate.dating.timeline import Floats, Indices
from chartadate.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Verdicts:
    """A panel's word on some charters, a row for each."""

    log_curves: Floats  # pooled; the highest of each row is 0
    expert_curves: NDArray[np.float16]  # (experts, charters, years)
    priors: NDArray[np.float16]
    trust: Floats  # 0 where the evidence is like nothing that the panel has learned from


@dataclass(frozen=True, eq=False)
class Experts:
    """Everything between a charter's evidence and the opinions of it."""

    kind: str
    reader: Reader
    router: Router
    circles: list[Circle]

    @property
    def names(self) -> list[str]:
        return [expert.name for expert in self.circles[0].experts]

    def blank_opinions(self, count: int) -> Opinions:
        return np.zeros(count, opinion_type(self.circles[0].experts, self.circles[0].length))

    def circle_for(self, inputs: Inputs, groups: Indices) -> Circle:
        """The circle that dates one charter."""
        return self.circles[self.router.route(inputs, groups[:, 0])[0]]

    def consult(
        self, evidences: Sequence[Evidence], groups: Indices, progress: Progress = silent
    ) -> Opinions:
        opinions = self.blank_opinions(len(evidences))
        if not evidences:
            return opinions
        inputs = self.reader.read(evidences)
        routes = self.router.route(inputs, groups[:, 0])
        tasks = []
        for number, circle in enumerate(self.circles):
            rows = np.flatnonzero(routes == number)
            tasks += [(circle, rows[batch]) for batch in batches(len(rows), BATCH)]

        def consult_batch(task: tuple[Circle, Indices]) -> None:
            circle, rows = task
            found = circle.consult(take(inputs, rows), groups[rows])
            appraise(found, self.kind, [evidences[row] for row in rows], circle, groups[rows])
            opinions[rows] = found

        in_threads(consult_batch, tasks, progress, "Consulting the experts")
        return opinions


@dataclass(frozen=True, eq=False)
class Panel:
    experts: Experts
    pool: Pool
    trust: Trust
    size: int  # how many charters it has learned from

    @property
    def kind(self) -> str:
        return self.experts.kind

    def judge(self, opinions: Opinions, groups: Indices, progress: Progress = silent) -> Verdicts:
        priors = opinions["prior"].copy()
        verdicts = Verdicts(
            np.empty(priors.shape, np.float32),
            np.empty((len(self.experts.names), *priors.shape), np.float16),
            priors,
            self.trust(opinions),
        )
        folds = folds_of(groups[:, 0])

        def judge_batch(rows: Any) -> None:
            curves = self.pool.log_curves(opinions[rows], folds[rows])
            curves -= curves.max(axis=2, keepdims=True)
            curves *= verdicts.trust[rows, None]
            verdicts.log_curves[rows] = curves[0]
            verdicts.expert_curves[:, rows] = np.exp(np.maximum(curves[1:], -20))

        in_threads(judge_batch, batches(len(opinions), BATCH // 2), progress, "Dating the charters")
        return verdicts
