"""Experts weigh the dated charters; a circle of them turns those weights into curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.dating.batches import batches, in_threads
from chartadate.dating.solver import Kernel, Solver
from chartadate.dating.spaces import NgramSpace, Space
from chartadate.dating.timeline import Floats, Indices, spread
from chartadate.dating.usage import WIDTHS, period_count, usage_curves
from chartadate.features.text.ngrams import count_ngrams
from chartadate.progress import Progress, silent, stage

# Texts or vectors, a row for each charter, by the name of the space that they belong to.
Inputs = Mapping[str, NDArray[Any]]
# One record for each charter; see `opinion_type`.
Opinions = NDArray[np.void]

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
class Dated:
    """The charters that experts learn from, row for row."""

    keys: NDArray[np.int64]
    groups: Indices
    spans: Indices

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: Any) -> "Dated":
        return Dated(self.keys[rows], self.groups[rows], self.spans[rows])

    @property
    def middles(self) -> Floats:
        return self.spans.mean(axis=1).astype(np.float32)

    def held_out(self, groups: Indices) -> NDArray[np.bool_]:
        """Which of these charters are in one of each query's groups (queries, k)."""
        return (groups[:, :, None] == self.groups).any(axis=1)


def opinion_type(experts: Sequence[Expert], length: int) -> np.dtype[np.void]:
    """All that a circle says of a charter. Experts with a kernel come first in a circle."""
    processes = sum(expert.kernel is not None for expert in experts)
    fields = [
        ("prior", np.float16, (length,)),  # the dates of all charters that are not held out
        ("votes", np.float16, (len(experts), length)),  # the dates of the nearest ones
        ("nearest", np.float32, (len(experts),)),  # the least distance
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
        ("closest", np.intp),  # the group of the first expert's nearest charter
    ]
    return np.dtype(fields, align=True)


def take(inputs: Inputs, rows: Any) -> Inputs:
    return {name: values[rows] for name, values in inputs.items()}


@dataclass(frozen=True, eq=False)
class Circle:
    """Experts that have learned from the same charters."""

    dated: Dated
    length: int  # of the timeline
    spaces: dict[str, Space]
    experts: list[Expert]

    def fit(self, inputs: Inputs, progress: Progress = silent) -> tuple["Circle", Opinions]:
        """Solve each process. Also return the held-out opinions of the circle's own charters."""
        count = len(self.dated)
        opinions = np.zeros(count, opinion_type(self.experts, self.length))
        processes = [expert for expert in self.experts if expert.kernel]
        matrices = [np.empty((count, count), np.float32) for _ in processes]

        def compare(rows: slice) -> None:
            held_out = self.dated.held_out(self.dated.groups[rows, None])
            by_space = self.distances(take(inputs, rows), held_out)
            for number, expert in enumerate(self.experts):
                distances = expert.distances(by_space)
                if expert.kernel:
                    matrices[number][rows] = distances
                self._note_votes(opinions[rows], number, distances, held_out)
            self._note_usage(opinions[rows], take(inputs, rows), held_out)

        in_threads(compare, batches(count, BATCH), stage(progress, 0, 0.6), "Comparing charters")
        progress(0.6, "Solving the Gaussian processes")
        # A date known as a range is as noisy as a year drawn evenly from it.
        vagueness = np.ptp(self.dated.spans, axis=1) ** 2 / 12 / max(self.dated.middles.var(), 1)
        solvers = [
            Solver.fit(expert.kernel, matrix, expert.kernel.variance * vagueness)
            for expert, matrix in zip(processes, matrices, strict=True)
            if expert.kernel
        ]

        def regress(rows: slice) -> None:
            held_out = self.dated.held_out(self.dated.groups[rows, None])
            own = np.arange(count)[rows]
            weighed = [solver.weigh_own(own, held_out) for solver in solvers]
            self._note_regressions(opinions[rows], weighed, held_out)

        in_threads(regress, batches(count, BATCH), stage(progress, 0.9, 1), "Holding charters out")
        solved = [replace(e, solver=s.packed()) for e, s in zip(processes, solvers, strict=True)]
        spaces = {name: space.packed() for name, space in self.spaces.items()}
        return replace(self, spaces=spaces, experts=solved + self.experts[len(solved) :]), opinions

    def consult(self, inputs: Inputs, groups: Indices) -> Opinions:
        """Opinions of a batch of charters, each without the dated charters of its groups."""
        opinions = np.zeros(len(groups), opinion_type(self.experts, self.length))
        held_out = self.dated.held_out(groups)
        by_space = self.distances(inputs, held_out)
        weighed = []
        for number, expert in enumerate(self.experts):
            distances = expert.distances(by_space)
            if expert.solver:
                weighed.append(expert.solver.weigh(distances, held_out))
            self._note_votes(opinions, number, distances, held_out)
        self._note_usage(opinions, inputs, held_out)
        self._note_regressions(opinions, weighed, held_out)
        return opinions

    def distances(self, inputs: Inputs, held_out: NDArray[np.bool_]) -> dict[str, Floats]:
        return {name: s.distances(inputs[name], held_out) for name, s in self.spaces.items()}

    def _note_votes(
        self, opinions: Opinions, number: int, distances: Floats, held_out: NDArray[np.bool_]
    ) -> None:
        voters = max(1, min(_NEIGHBOURS, len(self.dated) // 4))
        np.putmask(distances, held_out, np.inf)
        nearest = np.argpartition(distances, voters - 1, axis=1)[:, :voters].copy()
        near = np.take_along_axis(distances, nearest, axis=1)
        farthest = np.max(near, axis=1, where=np.isfinite(near), initial=0, keepdims=True)
        leads = np.maximum(farthest - near, 0)
        votes = leads**2 / (np.vecdot(leads, leads)[:, None] + 1e-12)
        opinions["votes"][:, number] = spread(votes, self.dated.spans, self.length, nearest)
        opinions["lead"][:, number] = leads.max(axis=1)
        opinions["nearest"][:, number] = farthest[:, 0] - leads.max(axis=1)
        if number == 0:
            opinions["closest"] = self.dated.groups[nearest[range(len(near)), near.argmin(axis=1)]]

    def _note_usage(self, opinions: Opinions, inputs: Inputs, held_out: NDArray[np.bool_]) -> None:
        for number, expert in enumerate(self.experts):
            if expert.counts_usage and isinstance(space := self.spaces[expert.name], NgramSpace):
                asked = count_ngrams(list(inputs[expert.name]), space.ngrams)
                opinions[f"usage {number}"] = usage_curves(
                    asked, space.index, space.sizes, self.dated.spans, self.length, held_out
                )

    def _note_regressions(
        self, opinions: Opinions, weighed: list[tuple[Floats, Floats]], held_out: NDArray[np.bool_]
    ) -> None:
        spans = self.dated.spans
        even = (~held_out).astype(np.float32)
        even /= even.sum(axis=1, keepdims=True).clip(1)
        opinions["prior"] = prior = spread(even, spans, self.length)
        for number, (weights, variances) in enumerate(weighed):
            # The process's mean is that of the charters which are not held out.
            curves = spread(weights, spans, self.length) + (1 - weights.sum(1))[:, None] * prior
            opinions["curves"][:, number] = curves
            opinions["means"][:, number] = curves @ np.arange(self.length)
            opinions["variances"][:, number] = variances
        strongest = np.maximum(weighed[0][0], 0) ** 2
        opinions["strongest"] = spread(10 * strongest, spans, self.length)
