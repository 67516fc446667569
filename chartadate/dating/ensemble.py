"""An ensemble is all the experts on one kind of evidence, with the pool that fuses them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Indices, Mask
from chartadate.batches import slices
from chartadate.dating.evidence import Evidence
from chartadate.dating.experts.routing import Router
from chartadate.dating.experts.shard import BATCH, Inputs, Outputs, Shard, output_type, take
from chartadate.dating.experts.vectorizers import Vectorizer
from chartadate.dating.groups import folds_of
from chartadate.dating.novelty import Limits, measure_novelty
from chartadate.dating.pool.pools import Pool
from chartadate.progress import Progress, silent
from chartadate.threads import in_threads


@dataclass(frozen=True, eq=False)
class Pooled:
    """An ensemble's curves for some charters, a row for each."""

    log_curves: Floats  # pooled; the highest of each row is 0
    expert_curves: NDArray[np.float16]  # (experts, charters, years)
    priors: NDArray[np.float16]
    admitted: Mask  # whether the evidence is at all like what the ensemble has learned from
    caveats: Indices


@dataclass(frozen=True, eq=False)
class ShardedExperts:
    """Everything between a charter's evidence and the outputs of it."""

    kind: str
    vectorizer: Vectorizer
    router: Router
    shards: list[Shard]

    @property
    def names(self) -> list[str]:
        return [expert.name for expert in self.shards[0].experts]

    def empty_outputs(self, count: int) -> Outputs:
        return np.zeros(count, output_type(self.shards[0].experts, self.shards[0].length))

    def batches(
        self, evidences: Sequence[Evidence], groups: Indices
    ) -> list[tuple[Shard, Indices, Inputs]]:
        """The shard that dates each of some charters, their rows and their inputs."""
        inputs = self.vectorizer.transform(evidences)
        routes = self.router.route(inputs, groups[:, 0])
        routed = (np.flatnonzero(routes == number) for number in range(len(self.shards)))
        return [
            (shard, rows[batch], take(inputs, rows[batch]))
            for shard, rows in zip(self.shards, routed, strict=True)
            for batch in slices(len(rows), BATCH)
        ]

    def predict(
        self, evidences: Sequence[Evidence], groups: Indices, progress: Progress = silent
    ) -> Outputs:
        outputs = self.empty_outputs(len(evidences))

        def predict_batch(batch: tuple[Shard, Indices, Inputs]) -> None:
            shard, rows, inputs = batch
            found = shard.predict(inputs, groups[rows])
            measure_novelty(found, [evidences[row] for row in rows], inputs, shard, groups[rows])
            outputs[rows] = found

        if evidences:
            batches = self.batches(evidences, groups)
            in_threads(predict_batch, batches, progress, "Consulting the experts")
        return outputs


@dataclass(frozen=True, eq=False)
class Ensemble:
    experts: ShardedExperts
    pool: Pool
    limits: Limits

    @property
    def kind(self) -> str:
        return self.experts.kind

    def pool_outputs(
        self, outputs: Outputs, groups: Indices, progress: Progress = silent
    ) -> Pooled:
        priors = outputs["prior"].copy()
        pooled = Pooled(
            np.empty(priors.shape, np.float32),
            np.empty((len(self.experts.names), *priors.shape), np.float16),
            priors,
            self.limits.admit(outputs),
            self.limits.caveats(outputs),
        )
        folds = folds_of(groups[:, 0])

        def pool_batch(rows: Any) -> None:
            curves = self.pool.log_curves(outputs[rows], folds[rows])
            curves = self.limits.widened(curves, outputs[rows])
            pooled.log_curves[rows] = curves[0]
            pooled.expert_curves[:, rows] = np.exp(np.maximum(curves[1:], -20))

        in_threads(pool_batch, slices(len(outputs), BATCH // 2), progress, "Dating the charters")
        return pooled
