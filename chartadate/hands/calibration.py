"""How close is close enough: the chance of "same hand", or how unusual a distance is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from chartadate.arrays import Floats, evenly
from chartadate.vectors import cosine_distances

# Fewer known hands than this say too little about how much one hand varies.
FEWEST_HANDS = 5
FEWEST_PAIRS = 10
MOST_ROWS = 1000
GRID = np.linspace(0, 2, 2001)


@dataclass(frozen=True)
class Calibration:
    shares: Floats  # of the collection's pairs that are within each distance of GRID
    curve: Floats  # the log odds' intercept and slope; empty if too little is known

    @classmethod
    def fit(
        cls, vectors: Floats, hands: Sequence[str], rejected: Iterable[tuple[int, int]] = ()
    ) -> Self:
        """`hands` names each row's hand, or is "" there; `rejected` pairs are known to differ."""
        sample = vectors[evenly(len(vectors), MOST_ROWS)]
        everyone = _counts(cosine_distances(sample, sample)[np.triu_indices(len(sample), 1)])
        # One pair more than was seen, so that no distance is called impossible.
        shares = (everyone.cumsum() + 1) / (everyone.sum() + 1)

        names, labels, sizes = np.unique(
            np.array(hands, str), return_inverse=True, return_counts=True
        )
        known = np.flatnonzero(names[labels] != "")
        queries = known[evenly(len(known), MOST_ROWS)]
        table = cosine_distances(vectors[queries], vectors[known])
        alike = labels[queries, None] == labels[known]
        # A pair that is met from both of its ends counts once.
        weight = len(known) / max(1, 2 * len(queries))
        same = _counts(table[alike & (queries[:, None] != known)]) * weight
        different = _counts(table[~alike]) * weight
        different += _counts(
            np.array([cosine_distances(vectors[a], vectors[b]) for a, b in rejected])
        )
        repeated = ((sizes > 1) & (names != "")).sum()
        if repeated < FEWEST_HANDS or same.sum() < FEWEST_PAIRS:
            return cls(shares, np.zeros(0))
        return cls(shares, _logistic(same, different))

    def probability(self, distances: ArrayLike) -> Floats | None:
        """The chance that charters so far apart are in one hand, if the known hands can tell."""
        if not self.curve.size:
            return None
        return expit(self.curve[0] + self.curve[1] * np.asarray(distances))

    def unusual(self, distances: ArrayLike) -> Floats:
        """The share of the collection's pairs that are at least as close."""
        return np.interp(np.asarray(distances), GRID, self.shares)


def _counts(distances: NDArray) -> Floats:
    steps = np.minimum(distances / GRID[1], len(GRID) - 1).astype(np.intp)
    return np.bincount(steps, minlength=len(GRID)).astype(float)


def _logistic(same: NDArray, different: NDArray) -> Floats:
    """Platt's scaling, whose softened targets keep a perfect separation from giving certainty."""
    from sklearn.linear_model import LogisticRegression

    doubt_same, doubt_different = same / (same.sum() + 2), different / (different.sum() + 2)
    weights = np.r_[same - doubt_same + doubt_different, different - doubt_different + doubt_same]
    model = LogisticRegression(C=1e4, solver="newton-cholesky", tol=1e-9)
    model.fit(np.tile(GRID, 2)[:, None], np.repeat([1, 0], len(GRID)), sample_weight=weights)
    return np.r_[model.intercept_, model.coef_[0]]
