"""Small operations on rows of vectors."""

import numpy as np
from numpy.typing import NDArray

from chartadate.features.image.pictures import Floats


def unit_rows(vectors: NDArray) -> Floats:
    """Each row at length one. Rows of zeros stay as they are."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32, copy=False)


def nearest_words(points: Floats, words: Floats) -> NDArray[np.intp]:
    """For each point, the index of the nearest word of a codebook."""
    closeness = points @ words.T
    closeness -= (words**2).sum(axis=1) / 2
    return closeness.argmax(axis=1)
