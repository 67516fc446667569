"""Experts weigh the dated charters; a shard of them turns those weights into curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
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


@dataclass(frozen=True, eq=False)
class Expert:
    """A Gaussian process on a weighted sum of distances."""

    name: str
    blend: dict[str, float]  # by space
    kernel: Kernel
    most_charters: int | None = None  # it learns from so many of its shard's first rows
    counts_usage: bool = False  # of the n-grams in the space of its own name

    def distances(self, by_space: Mapping[str, Floats]) -> Floats:
        first, *others = (
            weight * by_space[name][:, : self.most_charters] for name, weight in self.blend.items()
        )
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
    """All that a shard says of a charter."""
    fields = [
        ("prior", np.float16, (length,)),  # the dates of all charters that are not held out
        ("curves", np.float16, (len(experts), length)),  # the regression of each year's indicator
        ("strongest", np.float16, (length,)),  # the first expert's positive weights, squared
        ("means", np.float32, (len(experts),)),  # the regression of the year
        ("variances", np.float32, (len(experts),)),
        *(
            (f"usage {number}", np.float32, (len(WIDTHS), period_count(length)))
            for number, expert in enumerate(experts)
            if expert.counts_usage
        ),
        ("amount", np.float32),  # how much evidence there is
        ("familiarity", np.float32),  # how like the dated charters' it is
        ("strangeness", np.float32),  # how unlike them it is, whoever copied it
        ("modern", np.bool_),  # whether it is full of today's words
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
    solvers: Sequence[Solver] = ()  # one for each expert, once fitted

    def fit(self, inputs: Inputs, progress: Progress = silent) -> tuple["Shard", Outputs]:
        """Solve each process. Also return the held-out outputs of the shard's own charters."""
        count = len(self.targets)
        outputs = np.zeros(count, output_type(self.experts, self.length))
        sizes = [min(expert.most_charters or count, count) for expert in self.experts]
        matrices = [np.empty((size, size), np.float32) for size in sizes]
        solvers: dict[int, Solver] = {}
        # A date known as a range is as noisy as a year drawn evenly from it.
        spans = self.targets.spans
        vagueness = np.ptp(spans, axis=1) ** 2 / 12 / max(self.targets.middles.var(), 1)

        def compare(rows: slice) -> None:
            groups = self.targets.groups[rows, None]
            by_space = self._consult(outputs[rows], take(inputs, rows), groups, solvers)
            for number, expert in enumerate(self.experts):
                if number not in solvers:
                    matrices[number][rows] = expert.distances(by_space)

        def leave_out(task: tuple[int, slice]) -> None:
            number, rows = task
            held_out = self.targets.held_out(self.targets.groups[rows, None])[:, : sizes[number]]
            weighed = solvers[number].leave_out_weights(np.arange(count)[rows], held_out)
            self._note_regression(outputs[rows], number, *weighed)

        # Experts that learn from the first rows alone are solved in time to date the others.
        for start, stop in pairwise([0, *sorted(set(sizes))]):
            part = stage(progress, start / count, stop / count)
            batches = [slice(start + s.start, start + s.stop) for s in slices(stop - start, BATCH)]
            in_threads(compare, batches, stage(part, 0, 0.6), "Comparing charters")
            part(0.6, "Solving the Gaussian processes")
            ready = [number for number, size in enumerate(sizes) if size == stop]
            for number in ready:
                kernel = self.experts[number].kernel
                noise = kernel.variance * vagueness[:stop]
                solvers[number] = Solver.fit(kernel, matrices[number], noise)
            tasks = list(product(ready, slices(stop, BATCH)))
            in_threads(leave_out, tasks, stage(part, 0.9, 1), "Holding charters out")
        spaces = {name: space.packed() for name, space in self.spaces.items()}
        packed = [solvers[number].packed() for number in sorted(solvers)]
        return replace(self, spaces=spaces, solvers=packed), outputs

    def predict(self, inputs: Inputs, groups: Indices) -> Outputs:
        """Outputs of a batch of charters, each without the dated charters of its groups."""
        outputs = np.zeros(len(groups), output_type(self.experts, self.length))
        self._consult(outputs, inputs, groups, dict(enumerate(self.solvers)))
        return outputs

    def nearest(self, inputs: Inputs, groups: Indices, count: int) -> list[dict[int, float]]:
        held_out = self.targets.held_out(groups)
        by_space = self.distances(inputs, held_out)
        names = sorted({name for expert in self.experts for name in expert.blend})
        each = (by_space[name] * ~held_out for name in names)
        relative = sum(d / d.sum(axis=1, keepdims=True).clip(1e-9) for d in each)
        scale = (~held_out).sum(axis=1, keepdims=True) / len(names)
        distances, keys = np.where(held_out, np.inf, relative * scale), self.targets.keys
        return [
            {int(keys[at]): max(0.0, 1 - float(row[at])) for at in order if row[at] < np.inf}
            for row, order in zip(distances, distances.argsort(axis=1)[:, :count], strict=True)
        ]

    def distances(self, inputs: Inputs, held_out: Mask) -> dict[str, Floats]:
        return {name: s.distances(inputs[name], held_out) for name, s in self.spaces.items()}

    def _consult(
        self, outputs: Outputs, inputs: Inputs, groups: Indices, solvers: Mapping[int, Solver]
    ) -> dict[str, Floats]:
        """Note all that these solvers and the dated charters say, and return the distances."""
        held_out = self.targets.held_out(groups)
        by_space = self.distances(inputs, held_out)
        even = (~held_out).astype(np.float32)
        even /= even.sum(axis=1, keepdims=True).clip(1)
        outputs["prior"] = spread(even, self.targets.spans, self.length)
        self._note_usage(outputs, inputs, held_out)
        for number, solver in solvers.items():
            expert = self.experts[number]
            weighed = solver.weights(
                expert.distances(by_space), held_out[:, : expert.most_charters]
            )
            self._note_regression(outputs, number, *weighed)
        return by_space

    def _note_usage(self, outputs: Outputs, inputs: Inputs, held_out: Mask) -> None:
        for number, expert in enumerate(self.experts):
            if expert.counts_usage and isinstance(space := self.spaces[expert.name], NgramSpace):
                asked = count_ngrams(list(inputs[expert.name]), space.ngrams)
                outputs[f"usage {number}"] = usage_curves(
                    asked, space.index, space.sizes, self.targets.spans, self.length, held_out
                )

    def _note_regression(
        self, outputs: Outputs, expert: int, weights: Floats, variances: Floats
    ) -> None:
        spans = self.targets.spans[: weights.shape[1]]
        # The process's mean is that of the charters which are not held out.
        curves = spread(weights, spans, self.length)
        curves += (1 - weights.sum(axis=1, keepdims=True)) * outputs["prior"]
        outputs["curves"][:, expert] = curves
        outputs["means"][:, expert] = curves @ np.arange(self.length) / curves.sum(axis=1).clip(0.5)
        outputs["variances"][:, expert] = variances
        if expert == 0:
            outputs["strongest"] = spread(10 * weights.clip(0) ** 2, spans, self.length)
