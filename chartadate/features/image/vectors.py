"""Small operations on rows of vectors."""

import numpy as np
from numpy.typing import NDArray

from chartadate.features.image.arrays import Floats

BATCH = 500


def unit_rows(vectors: NDArray) -> Floats:
    """Each row at length one. Rows of zeros stay as they are."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32, copy=False)


def nearest_words(points: Floats, words: Floats) -> NDArray[np.intp]:
    """For each point, the index of the nearest word of a codebook."""
    closeness = points @ words.T
    closeness -= (words**2).sum(axis=1) / 2
    return closeness.argmax(axis=1)


def cosine_distances(queries: Floats, vectors: Floats) -> Floats:
    """Between unit vectors, (queries, vectors): 0 for the same, about 1 for unrelated ones."""
    return np.maximum(1 - queries @ vectors.T, 0)


def neighbours(vectors: Floats, count: int) -> tuple[NDArray[np.intp], Floats]:
    """For every row, its closest other rows and their distances: two (rows, count) arrays."""
    count = max(0, min(count, len(vectors) - 1))
    rows = np.zeros((len(vectors), count), np.intp)
    distances = np.zeros(rows.shape, np.float32)
    for start in range(0, len(vectors), BATCH):
        batch = np.s_[start : start + BATCH]
        table = cosine_distances(vectors[batch], vectors)
        np.fill_diagonal(table[:, start:], np.inf)
        closest = np.argpartition(table, count, axis=1)[:, :count]
        order = np.take_along_axis(table, closest, axis=1).argsort(axis=1, kind="stable")
        rows[batch] = np.take_along_axis(closest, order, axis=1)
        distances[batch] = np.take_along_axis(table, rows[batch], axis=1)
    return rows, distances
