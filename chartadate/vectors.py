"""Small operations on rows of vectors."""

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Indices
from chartadate.batches import slices

BATCH = 500


def unit_rows(vectors: NDArray) -> Floats:
    """Each row at length one. Rows of zeros stay as they are."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32, copy=False)


def nearest_words(points: Floats, words: Floats) -> Indices:
    """For each point, the index of the nearest word of a codebook."""
    closeness = points @ words.T
    closeness -= (words**2).sum(axis=1) / 2
    return closeness.argmax(axis=1)


def cosine_distances(queries: Floats, vectors: Floats) -> Floats:
    """Between unit vectors, (queries, vectors): 0 for the same, about 1 for unrelated ones."""
    return np.maximum(1 - queries @ vectors.T, 0)


def neighbours(vectors: Floats, count: int) -> tuple[Indices, Floats]:
    """For every row, its closest other rows and their distances: two (rows, count) arrays."""
    count = max(0, min(count, len(vectors) - 1))
    rows = np.zeros((len(vectors), count), np.intp)
    distances = np.zeros(rows.shape, np.float32)
    for batch in slices(len(vectors), BATCH):
        table = cosine_distances(vectors[batch], vectors)
        np.fill_diagonal(table[:, batch.start :], np.inf)
        closest = np.argpartition(table, count, axis=1)[:, :count]
        order = np.take_along_axis(table, closest, axis=1).argsort(axis=1, kind="stable")
        rows[batch] = np.take_along_axis(closest, order, axis=1)
        distances[batch] = np.take_along_axis(table, rows[batch], axis=1)
    return rows, distances


def principal_axes(points: Floats, count: int) -> tuple[Floats, Floats]:
    """At most `count` main axes of (points, features) about the origin, the widest first.

    Returns the sum of squares along each, and the axes (features, axes). scikit-learn's PCA
    always centres, and importing it would double the time of a short command.
    """
    wide = len(points) < points.shape[1]
    squares, axes = np.linalg.eigh((points @ points.T if wide else points.T @ points).astype(float))
    squares, axes = (part[..., ::-1][..., :count].astype(points.dtype) for part in (squares, axes))
    squares = squares.clip(1e-12 + 1e-10 * squares.max(initial=0))
    return squares, points.T @ (axes / np.sqrt(squares)) if wide else axes


def principal_components(points: Floats, count: int) -> Floats:
    """Coordinates along at most `count` main axes through the points' mean."""
    centred = np.asarray(points, np.float64) - points.mean(0)
    squares, axes = principal_axes(centred, count)
    return centred @ axes[:, squares > max(squares.max(initial=0) * 1e-9, 2e-12)]


def softmax(scores: Floats) -> Floats:
    """Along the last axis. SciPy's is as fast, but importing it would slow `date` by a third."""
    curves = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -60))
    return (curves / curves.sum(axis=-1, keepdims=True)).astype(np.float32, copy=False)
