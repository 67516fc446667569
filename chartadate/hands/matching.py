"""The default ranking of hands: one vector for each charter, and the nearest among them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from chartadate.features.image.arrays import Floats
from chartadate.features.image.pooling import Charters, ShapePool, sample_of
from chartadate.features.image.vectors import BATCH, neighbours, unit_rows
from chartadate.features.image.vectors import cosine_distances as hand_distances

__all__ = ["MOST_CHARTERS", "HandSpace", "hand_distances", "nearest", "neighbours"]

MOST_CHARTERS = 1500
# More axes than this would be fitted to single pages, and would not serve a new one.
CHARTERS_PER_AXIS = 4
# From so many axes on, what lies off them is left out, which keeps large collections quick.
ENOUGH_AXES = 250
# Among many charters the widest axes are kinds of script, and are damped. Among few they are the
# hands themselves. At this number the damping has half its strength.
HALF_WHITENED = 60


@dataclass(frozen=True)
class HandSpace:
    """The main axes along which a collection's scripts differ. It needs no known hands."""

    pool: ShapePool
    axes: Floats  # (features, axes)
    weights: Floats  # of each coordinate

    @classmethod
    def fit(cls, charters: Charters, seed: int = 0) -> Self:
        sample = sample_of(charters, MOST_CHARTERS, seed)
        pool = ShapePool.fit(sample, "letters")
        rows = pool.transform(sample)
        squares, mixes = np.linalg.eigh((rows @ rows.T).astype(float))
        count = max(1, len(rows) // CHARTERS_PER_AXIS)
        squares, mixes = squares[::-1][:count].clip(1e-6), mixes[:, ::-1][:, :count]
        axes = rows.T @ (mixes / np.sqrt(squares)).astype(np.float32)
        strength = len(rows) / (len(rows) + HALF_WHITENED)
        weights = (squares[-1] / squares) ** (strength / 2)
        if count < ENOUGH_AXES:
            weights = np.r_[weights, np.ones(len(axes))]
        return cls(pool, axes, weights.astype(np.float32))

    def coordinates(self, charters: Charters) -> Floats:
        """Places along the axes, widest first; then, in a small collection, what they miss.

        Large differences stay large here, as clustering needs.
        """
        places = np.zeros((len(charters), len(self.weights)), np.float32)
        count = self.axes.shape[1]
        for start in range(0, len(charters), BATCH):
            rows = self.pool.transform(charters[start : start + BATCH])
            batch = places[start : start + BATCH]
            batch[:, :count] = rows @ self.axes
            if count < len(self.weights):
                batch[:, count:] = rows - batch[:, :count] @ self.axes.T
        return places

    def whiten(self, coordinates: Floats) -> Floats:
        """Unit vectors in which a scribe's small habits are not drowned by the kind of script."""
        return unit_rows(coordinates * self.weights)

    def transform(self, charters: Charters) -> Floats:
        """Unit vectors for `nearest`, or zeros for a charter with no legible page."""
        return self.whiten(self.coordinates(charters))

    def to_arrays(self) -> dict[str, NDArray]:
        return {**self.pool.to_arrays(), "axes": self.axes, "weights": self.weights}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> Self:
        return cls(ShapePool.from_arrays(arrays, "letters"), arrays["axes"], arrays["weights"])


def nearest(
    vectors: Floats, query: Floats, count: int, leave_out: int | None = None
) -> tuple[NDArray[np.intp], Floats]:
    """The rows closest to one vector and their distances, closest first."""
    distances = hand_distances(query, vectors)
    rows = np.argsort(distances, kind="stable")
    rows = rows[rows != leave_out][:count]
    return rows, distances[rows]
