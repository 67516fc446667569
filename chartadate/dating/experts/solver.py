"""Gaussian process regression, as weights on the dated charters.

The predictive mean of any target y is `weights @ y`, so one inverse serves the year and every
bump on the timeline. Equations are those of Rasmussen and Williams (2006).
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Indices, Mask
from chartadate.batches import slices

_STRIP = 256
_LARGEST_UNPACKED = 2000


@dataclass(frozen=True)
class Kernel:
    """The RBF kernel, on half the squared distance in length scales."""

    variance: float
    noise: float

    def __call__(self, distances: Floats, out: Floats | None = None) -> Floats:
        covariances = np.negative(distances, out=out)
        np.exp(np.maximum(covariances, -30, out=covariances), out=covariances)
        covariances *= self.variance
        return covariances


@dataclass(frozen=True, eq=False)
class PackedMatrix:
    """A symmetric matrix in a quarter of the room: its lower triangle, in 16-bit strips."""

    diagonal: Floats
    strips: list[NDArray[np.int16]]
    scales: Floats  # one for each row

    @classmethod
    def of(cls, matrix: Floats) -> "PackedMatrix":
        strips, scales = [], []
        for rows in slices(len(matrix), _STRIP):
            strip = np.tril(matrix[rows, : rows.stop], rows.start - 1)
            scales.append(np.abs(strip).max(axis=1, initial=1e-20) / np.iinfo(np.int16).max)
            strips.append(np.rint(strip / scales[-1][:, None]).astype(np.int16))
        return cls(matrix.diagonal().copy(), strips, np.concatenate(scales))

    def times(self, vectors: Floats) -> Floats:
        """`vectors @ matrix`."""
        product = vectors * self.diagonal
        for rows, packed in zip(slices(len(self.diagonal), _STRIP), self.strips, strict=True):
            strip, scales = packed.astype(np.float32), self.scales[rows]
            product[:, : rows.stop] += (vectors[:, rows] * scales) @ strip
            product[:, rows] += (vectors[:, : rows.stop] @ strip.T) * scales
        return product

    def __getitem__(self, wanted: Indices) -> Floats:
        found = np.zeros((len(wanted), len(self.diagonal)), np.float32)
        for rows, strip in zip(slices(len(self.diagonal), _STRIP), self.strips, strict=True):
            above = wanted < rows.stop
            found[above, rows] += strip[:, wanted[above]].T * self.scales[rows]
            own = above & (wanted >= rows.start)
            found[own, : rows.stop] += (
                strip[wanted[own] - rows.start] * self.scales[wanted[own], None]
            )
        found[np.arange(len(wanted)), wanted] = self.diagonal[wanted]
        return found


@dataclass(frozen=True, eq=False)
class Solver:
    """Every method takes `held_out` (queries, n): the dated charters that a query may not use.
    It returns weights (queries, n) and predictive variances (queries,), noise included."""

    kernel: Kernel
    inverse: Floats | PackedMatrix
    # The mean row of the covariance matrix, which solves to 1/n. Taking it out of a query's
    # covariances first keeps rounding errors small.
    typical_covariances: Floats

    @classmethod
    def fit(cls, kernel: Kernel, distances: Floats, extra_noise: Floats) -> "Solver":
        """Invert the covariance of n charters, in the memory of their `distances` (n, n)."""
        from scipy.linalg import lapack

        matrix = kernel(distances, out=distances)
        np.fill_diagonal(matrix, kernel.variance + kernel.noise + extra_noise)
        typical = matrix.mean(axis=0)
        factor, failed = lapack.spotrf(matrix.T, overwrite_a=True, clean=False)
        if failed:
            raise np.linalg.LinAlgError("The covariance matrix is not positive definite.")
        inverse = lapack.spotri(factor, overwrite_c=True)[0].T
        for rows in slices(len(inverse), _STRIP):
            corner = np.tril(inverse[rows, rows])
            inverse[rows, rows] = corner + np.tril(corner, -1).T
            inverse[: rows.start, rows] = inverse[rows, : rows.start].T
        return cls(kernel, inverse, typical)

    def packed(self) -> "Solver":
        if isinstance(self.inverse, PackedMatrix) or len(self.inverse) <= _LARGEST_UNPACKED:
            return self
        return replace(self, inverse=PackedMatrix.of(self.inverse))

    def weights(self, distances: Floats, held_out: Mask) -> tuple[Floats, Floats]:
        """Equations 2.25 and 2.26."""
        covariances = self.kernel(distances)
        weights = self._solve(covariances - self.typical_covariances) + 1 / distances.shape[1]
        variances = self.kernel.variance + self.kernel.noise - np.vecdot(weights, covariances)
        return self._hold_out(weights, variances, held_out)

    def leave_out_weights(self, rows: Indices, held_out: Mask) -> tuple[Floats, Floats]:
        """The same for the dated charters themselves, at no cost: equation 5.12, by block."""
        weights = np.zeros(held_out.shape, np.float32)
        weights[np.arange(len(rows)), rows] = 1
        return self._hold_out(weights, np.zeros(len(rows), np.float32), held_out)

    def coefficients(self, targets: Floats, held_out: Mask) -> Floats:
        """What to multiply covariances by for the predictive mean of one target (n,)."""
        solved = self._solve(targets[None])
        return self._hold_out(solved, np.zeros(1, np.float32), held_out[None])[0][0]

    def _solve(self, vectors: Floats) -> Floats:
        if isinstance(self.inverse, PackedMatrix):
            return self.inverse.times(vectors)
        return vectors @ self.inverse

    def _hold_out(
        self, weights: Floats, variances: Floats, held_out: Mask
    ) -> tuple[Floats, Floats]:
        """Hand the held-out charters' weights on to the others (the inverse of a submatrix)."""
        sizes = np.count_nonzero(held_out, axis=1)
        # Most groups are one charter, and those can all be done at once.
        if len(lone := np.flatnonzero(sizes == 1)):
            charters = held_out[lone].argmax(axis=1)
            rows, own = self.inverse[charters], weights[lone, charters]
            handed_on = own / rows[np.arange(len(lone)), charters]
            weights[lone] -= handed_on[:, None] * rows
            variances[lone] += handed_on * own
        queries_by_group = defaultdict(list)
        for query in np.flatnonzero(sizes > 1):
            queries_by_group[held_out[query].nonzero()[0].tobytes()].append(query)
        for members, queries in queries_by_group.items():
            group = np.frombuffer(members, np.intp)
            rows, own = self.inverse[group], weights[np.ix_(queries, group)]
            handed_on = np.linalg.solve(rows[:, group], own.T).T
            weights[queries] -= np.dot(handed_on, rows)
            variances[queries] += np.vecdot(handed_on, own)
        weights[held_out] = 0
        return weights, np.maximum(variances, self.kernel.noise)
