"""The default ranking of hands: one vector for each charter."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from chartadate.arrays import Floats
from chartadate.batches import slices
from chartadate.image.encoders import Charters, ShapePool, sample_of
from chartadate.vectors import BATCH, principal_axes, unit_rows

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
        squares, axes = principal_axes(rows, max(1, len(rows) // CHARTERS_PER_AXIS))
        strength = len(rows) / (len(rows) + HALF_WHITENED)
        weights = (squares[-1] / squares) ** (strength / 2)
        if len(squares) < ENOUGH_AXES:
            weights = np.r_[weights, np.ones(len(axes))]
        return cls(pool, axes, weights.astype(np.float32))

    def coordinates(self, charters: Charters) -> Floats:
        """Places along the axes, widest first; then, in a small collection, what they miss.

        Large differences stay large here, as clustering needs.
        """
        places = np.zeros((len(charters), len(self.weights)), np.float32)
        count = self.axes.shape[1]
        for some in slices(len(charters), BATCH):
            rows, batch = self.pool.transform(charters[some]), places[some]
            batch[:, :count] = rows @ self.axes
            if count < len(self.weights):
                batch[:, count:] = rows - batch[:, :count] @ self.axes.T
        return places

    def whiten(self, coordinates: Floats) -> Floats:
        """Unit vectors in which a scribe's small habits are not drowned by the kind of script."""
        return unit_rows(coordinates * self.weights)

    def transform(self, charters: Charters) -> Floats:
        """Unit vectors for `cosine_distances`, or zeros for a charter with no legible page."""
        return self.whiten(self.coordinates(charters))
