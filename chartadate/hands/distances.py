"""Distances between hands by each of Stokes's measures, and the measures' vote."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from chartadate.hands.measures import MEASURES, HandMeasures

Distance = Callable[[NDArray, NDArray], float]


def chi_square(one: NDArray, other: NDArray) -> float:
    total = one + other
    return float(((one - other)[total > 0] ** 2 / total[total > 0]).sum())


def euclidean(one: NDArray, other: NDArray) -> float:
    return float(np.linalg.norm(one - other))


DISTANCES: dict[str, Distance] = {"Chi-square": chi_square, "Euclidean": euclidean}


def distance_matrices(
    samples: Sequence[HandMeasures], distance: Distance = chi_square
) -> dict[str, NDArray[np.float64]]:
    """For each measure, the (samples, samples) matrix of distances."""
    return {
        name: np.array(
            [
                [distance(one.measures[name], other.measures[name]) for other in samples]
                for one in samples
            ]
        )
        for name in MEASURES
    }


def vote(matrices: Mapping[str, NDArray]) -> NDArray[np.int_]:
    """How many measures find the column's sample nearest to the row's. A tie counts for each."""
    votes = []
    for matrix in matrices.values():
        others = ~np.eye(len(matrix), dtype=bool)
        votes.append(
            others & (matrix == matrix.min(1, where=others, initial=np.inf, keepdims=True))
        )
    return np.sum(votes, axis=0)
