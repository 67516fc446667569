"""Experts weigh the dated charters; a shard of them turns those weights into curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Indices, Mask
from chartadate.batches import slices
from chartadate.dating.experts.solver import Kernel, Solver
from chartadate.dating.experts.spaces import NgramSpace, Space
from chartadate.dating.experts.usage import WIDTHS, period_count, usage_curves
from chartadate.dating.timeline import spread
from chartadate.progress import Progress, silent, stage
from chartadate.text.ngrams import count_ngrams
from chartadate.threads import in_threads

# Texts or vectors, a row for each charter, by the name of the space that they belong to.
Inputs = Mapping[str, NDArray[Any]]
# One record for each charter; see `output_type`.
Outputs = NDArray[np.void]

BATCH = 400
_NEIGHBOURS = 30


@dataclass(frozen=True, eq=False)
class Expert:
    """A Gaussian process on a blend of distances. Without a kernel, its nearest charters vote."""

    name: str
    blend: dict[str, float]  # by space
    kernel: Kernel | None
    solver: Solver | None = None
    counts_usage: bool = False  # of the n-grams in the space of its own name

    def distances(self, by_space: Mapping[str, Floats]) -> Floats:
        first, *others = (share * by_space[name] for name, share in self.blend.items())
        for other in others:
            first += other
        return first


@dataclass(frozen=True, eq=False)
class Targets:
    """The charters that experts learn from, row for row."""

    keys: NDArray[np.int64]
    groups: Indices
    spans: Indices

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: Any) -> "Targets":
        return Targets(self.keys[rows], self.groups[rows], self.spans[rows])

    @property
    def middles(self) -> Floats:
        return self.spans.mean(axis=1).astype(np.float32)

    def held_out(self, groups: Indices) -> Mask:
        """Which of these charters are in one of each query's groups (queries, k)."""
        return (groups[:, :, None] == self.groups).any(axis=1)


def output_type(experts: Sequence[Expert], length: int) -> np.dtype[np.void]:
    """All that a shard says of a charter. Experts with a kernel come first in a shard."""
    processes = sum(expert.kernel is not None for expert in experts)
    fields = [
        ("prior", np.float16, (length,)),  # the dates of all charters that are not held out
        ("votes", np.float16, (len(experts), length)),  # the dates of the nearest ones
        ("lead", np.float32, (len(experts),)),  # how much farther the last voter is
        ("curves", np.float16, (processes, length)),  # the regression of each year's indicator
        ("strongest", np.float16, (length,)),  # the first process's positive weights, squared
        ("means", np.float32, (processes,)),  # the regression of the year
        ("variances", np.float32, (processes,)),
        *(
            (f"usage {number}", np.float32, (len(WIDTHS), period_count(length)))
            for number, expert in enumerate(experts)
            if expert.counts_usage
        ),
        ("amount", np.float32),  # how much evidence there is
        ("familiarity", np.float32),  # how like the dated charters' it is
        ("modern", np.bool_),  # whether it is full of today's words
        ("known_pairs", np.float32),  # the share of its word pairs that a dated text has
    ]
    return np.dtype(fields, align=True)


def take(inputs: Inputs, rows: Any) -> Inputs:
    return {name: values[rows] for name, values in inputs.items()}


@dataclass(frozen=True, eq=False)
class Shard:
    """Experts that have learned from the same charters."""

    targets: Targets
    length: int  # of the timeline
    spaces: dict[str, Space]
    experts: list[Expert]

    def fit(self, inputs: Inputs, progress: Progress = silent) -> tuple["Shard", Outputs]:
        """Solve each process. Also return the held-out outputs of the shard's own charters."""
        count = len(self.targets)
        outputs = np.zeros(count, output_type(self.experts, self.length))
        processes = [expert for expert in self.experts if expert.kernel]
        matrices = [np.empty((count, count), np.float32) for _ in processes]

        def compare(rows: slice) -> None:
            held_out = self.targets.held_out(self.targets.groups[rows, None])
            by_space = self.distances(take(inputs, rows), held_out)
            for number, expert in enumerate(self.experts):
                distances = expert.distances(by_space)
                if expert.kernel:
                    matrices[number][rows] = distances
                self._note_votes(outputs[rows], number, distances, held_out)
            self._note_usage(outputs[rows], take(inputs, rows), held_out)

        in_threads(compare, slices(count, BATCH), stage(progress, 0, 0.6), "Comparing charters")
        progress(0.6, "Solving the Gaussian processes")
        # A date known as a range is as noisy as a year drawn evenly from it.
        vagueness = (
            np.ptp(self.targets.spans, axis=1) ** 2 / 12 / max(self.targets.middles.var(), 1)
        )
        solvers = [
            Solver.fit(expert.kernel, matrix, expert.kernel.variance * vagueness)
            for expert, matrix in zip(processes, matrices, strict=True)
            if expert.kernel
        ]

        def regress(rows: slice) -> None:
            held_out = self.targets.held_out(self.targets.groups[rows, None])
            own = np.arange(count)[rows]
            weighed = [solver.leave_out_weights(own, held_out) for solver in solvers]
            self._note_regressions(outputs[rows], weighed, held_out)

        in_threads(regress, slices(count, BATCH), stage(progress, 0.9, 1), "Holding charters out")
        solved = [replace(e, solver=s.packed()) for e, s in zip(processes, solvers, strict=True)]
        spaces = {name: space.packed() for name, space in self.spaces.items()}
        return replace(self, spaces=spaces, experts=solved + self.experts[len(solved) :]), outputs

    def predict(self, inputs: Inputs, groups: Indices) -> Outputs:
        """Outputs of a batch of charters, each without the dated charters of its groups."""
        outputs = np.zeros(len(groups), output_type(self.experts, self.length))
        held_out = self.targets.held_out(groups)
        by_space = self.distances(inputs, held_out)
        weighed = []
        for number, expert in enumerate(self.experts):
            distances = expert.distances(by_space)
            if expert.solver:
                weighed.append(expert.solver.weights(distances, held_out))
            self._note_votes(outputs, number, distances, held_out)
        self._note_usage(outputs, inputs, held_out)
        self._note_regressions(outputs, weighed, held_out)
        return outputs

    def nearest(self, inputs: Inputs, groups: Indices, count: int) -> list[dict[int, float]]:
        held_out = self.targets.held_out(groups)
        by_space = self.distances(inputs, held_out)
        each = (expert.distances(by_space) * ~held_out for expert in self.experts)
        relative = sum(d / d.sum(axis=1, keepdims=True).clip(1e-9) for d in each)
        scale = (~held_out).sum(axis=1, keepdims=True) / len(self.experts)
        distances, keys = np.where(held_out, np.inf, relative * scale), self.targets.keys
        return [
            {int(keys[at]): max(0.0, 1 - float(row[at])) for at in order if row[at] < np.inf}
            for row, order in zip(distances, distances.argsort(axis=1)[:, :count], strict=True)
        ]

    def distances(self, inputs: Inputs, held_out: Mask) -> dict[str, Floats]:
        return {name: s.distances(inputs[name], held_out) for name, s in self.spaces.items()}

    def _note_votes(self, outputs: Outputs, number: int, distances: Floats, held_out: Mask) -> None:
        voters = max(1, min(_NEIGHBOURS, len(self.targets) // 4))
        np.putmask(distances, held_out, np.inf)
        nearest = np.argpartition(distances, voters - 1, axis=1)[:, :voters].copy()
        near = np.take_along_axis(distances, nearest, axis=1)
        farthest = np.max(near, axis=1, where=np.isfinite(near), initial=0, keepdims=True)
        leads = np.maximum(farthest - near, 0)
        votes = leads**2 / (np.vecdot(leads, leads)[:, None] + 1e-12)
        outputs["votes"][:, number] = spread(votes, self.targets.spans, self.length, nearest)
        outputs["lead"][:, number] = leads.max(axis=1)

    def _note_usage(self, outputs: Outputs, inputs: Inputs, held_out: Mask) -> None:
        for number, expert in enumerate(self.experts):
            if expert.counts_usage and isinstance(space := self.spaces[expert.name], NgramSpace):
                asked = count_ngrams(list(inputs[expert.name]), space.ngrams)
                outputs[f"usage {number}"] = usage_curves(
                    asked, space.index, space.sizes, self.targets.spans, self.length, held_out
                )

    def _note_regressions(
        self, outputs: Outputs, weighed: list[tuple[Floats, Floats]], held_out: Mask
    ) -> None:
        spans = self.targets.spans
        even = (~held_out).astype(np.float32)
        even /= even.sum(axis=1, keepdims=True).clip(1)
        outputs["prior"] = prior = spread(even, spans, self.length)
        for number, (weights, variances) in enumerate(weighed):
            # The process's mean is that of the charters which are not held out.
            curves = spread(weights, spans, self.length) + (1 - weights.sum(1))[:, None] * prior
            outputs["curves"][:, number] = curves
            outputs["means"][:, number] = curves @ np.arange(self.length)
            outputs["variances"][:, number] = variances
        strongest = np.maximum(weighed[0][0], 0) ** 2
        outputs["strongest"] = spread(10 * strongest, spans, self.length)
