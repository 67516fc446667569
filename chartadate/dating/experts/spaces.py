"""Distances from any charter to the dated ones. A distance is half the squared Euclidean one.

`distances` are (queries, dated), as `held_out` is. `holding` gives the same kind of space with
other dated charters in it, and `packed` the space as a model keeps it: nearly the same, and small.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Indices, Mask
from chartadate.batches import slices
from chartadate.compiling import compiled
from chartadate.text.ngrams import NgramCounts, Ngrams, count_ngrams

# For a batch this large, n-grams in this share of the texts are quicker in a dense product.
_DENSE_BATCH = 48
_DENSE_SHARE = 0.18
_LARGEST_UNPACKED = 2000
_DAMPED_COUNTS = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)


@dataclass(frozen=True, eq=False)
class VectorSpace:
    points: Floats | NDArray[np.int8]  # centred and stretched, in units of their row's scale
    scales: Floats
    centre: Floats
    stretch: Floats
    half_squares: Floats

    @classmethod
    def of(cls, vectors: Floats, stretch: Floats | None = None) -> "VectorSpace":
        centre = vectors.mean(axis=0)
        stretch = np.ones_like(centre) if stretch is None else stretch
        points = (vectors - centre) * stretch
        scales = np.ones(len(points), np.float32)
        return cls(points, scales, centre, stretch, np.vecdot(points, points) / 2)

    def holding(self, values: Any) -> "VectorSpace":
        return VectorSpace.of(values, self.stretch)

    def packed(self) -> "VectorSpace":
        if len(self.points) <= _LARGEST_UNPACKED:
            return self
        units = np.abs(self.points).max(axis=1, initial=1e-20) / np.iinfo(np.int8).max
        points = np.rint(self.points / units[:, None]).astype(np.int8)
        return replace(self, points=points, scales=self.scales * units)

    def distances(self, values: Any, held_out: Mask) -> Floats:
        queries = (values - self.centre) * self.stretch
        distances = self.half_squares + np.vecdot(queries, queries)[:, None] / 2
        for rows in slices(len(self.points), 512):
            points = self.points[rows].astype(np.float32, copy=False)
            distances[:, rows] -= (queries @ points.T) * self.scales[rows]
        return np.maximum(distances, 0, out=distances)


@dataclass(frozen=True, eq=False)
class NgramSpace:
    """Texts as TF-IDF vectors of unit length, so that a distance is one minus the cosine.

    A text's length counts only the n-grams that it shares with some other text. The rest say
    nothing about its date, and would make an odd speller seem far from everyone.
    """

    ngrams: Ngrams
    index: NgramCounts
    inverse_lengths: Floats
    sizes: Floats  # how many different n-grams each text has

    @classmethod
    def of(cls, texts: Sequence[str], ngrams: Ngrams) -> "NgramSpace":
        index = _count(texts, ngrams)
        frequency = index.document_frequency
        idf = _idf(frequency, len(texts)) * (frequency > 1)
        values = _DAMPED_COUNTS[index.counts] * np.repeat(idf, frequency)
        sizes = np.bincount(index.texts, minlength=len(texts)).astype(np.float32)
        return cls(ngrams, index, _inverse_lengths(index.texts, values, len(texts)), sizes)

    def holding(self, values: Any) -> "NgramSpace":
        return NgramSpace.of(values, self.ngrams)

    def packed(self) -> "NgramSpace":
        return self

    def distances(self, values: Any, held_out: Mask) -> Floats:
        index, asked = self.index, _count(values, self.ngrams)
        positions, frequency, shared = self._look_up(asked, held_out)
        idf = np.repeat(_idf(frequency, index.text_count), asked.document_frequency)
        weights = _DAMPED_COUNTS[asked.counts] * idf * shared
        weights *= _inverse_lengths(asked.texts, weights, len(values))[asked.texts] * idf

        dense = (frequency > _DENSE_SHARE * index.text_count) & (len(values) >= _DENSE_BATCH)
        ours = _dense(asked.starts, asked.texts, weights, np.flatnonzero(dense), len(values))
        theirs = _dense_counts(
            index.starts, index.texts, index.counts, positions[dense], index.text_count
        )
        products = ours.T @ theirs
        rare = np.flatnonzero(shared & ~np.repeat(dense, asked.document_frequency))
        rare = rare[np.argsort(asked.texts[rare], kind="stable")]
        entries = (
            asked.texts[rare],
            np.repeat(positions, asked.document_frequency)[rare],
            weights[rare],
        )
        _add_products(products, *entries, index.starts, index.texts, index.counts)

        products *= -self.inverse_lengths
        products += 1
        return np.maximum(products, 0, out=products)

    def count_users(self, asked: NgramCounts, held_out: Mask, enough: int) -> Indices:
        """For each entry of `asked`, how many dated texts have that n-gram. Above `enough`, the
        held-out ones make no odds and are counted too."""
        index = self.index
        ngrams = np.repeat(index.find(asked.hashes), asked.document_frequency)
        return _count_users(asked.texts, ngrams, index.starts, index.texts, held_out, enough)

    def shares_of(self, words: Sequence[str]) -> Floats:
        """In what share of the dated texts each word occurs, in a space of words."""
        asked = count_ngrams(words, self.ngrams)
        frequency = self._frequency_at(self.index.find(asked.hashes))
        counts = np.bincount(
            asked.texts, np.repeat(frequency, asked.document_frequency), len(words)
        )
        return counts / self.index.text_count

    def _frequency_at(self, positions: Indices) -> NDArray[np.int32]:
        starts = self.index.starts
        return np.where(positions < 0, 0, starts[positions + 1] - starts[positions])

    def _look_up(
        self, asked: NgramCounts, held_out: Mask
    ) -> tuple[Indices, NDArray[np.int32], Mask]:
        """Each n-gram's position and spread here, and whether each use of it is shared."""
        index = self.index
        positions = index.find(asked.hashes)
        frequency = self._frequency_at(positions)
        shared = np.repeat(frequency > 0, asked.document_frequency)
        lone = np.flatnonzero(np.repeat(frequency == 1, asked.document_frequency))
        owners = index.texts[index.starts[np.repeat(positions, asked.document_frequency)[lone]]]
        shared[lone] = ~held_out[asked.texts[lone], owners]
        return positions, frequency, shared


Space = VectorSpace | NgramSpace


def _count(texts: Sequence[str], ngrams: Ngrams) -> NgramCounts:
    """Counts are damped, so a byte holds all that matters of one."""
    found = count_ngrams(texts, ngrams)
    return replace(found, counts=np.minimum(found.counts, 255).astype(np.uint8))


def _idf(frequency: NDArray[Any], text_count: int) -> Floats:
    return (1 + np.log((text_count + 1) / np.maximum(frequency, 2))).astype(np.float32)


def _inverse_lengths(texts: NDArray[Any], values: Floats, text_count: int) -> Floats:
    return (np.bincount(texts, values**2, text_count).clip(1) ** -0.5).astype(np.float32)


@compiled()
def _dense(starts: Any, texts: Any, values: Floats, ngrams: Indices, text_count: int) -> Floats:
    matrix = np.zeros((len(ngrams), text_count), np.float32)
    for row, ngram in enumerate(ngrams):
        for entry in range(starts[ngram], starts[ngram + 1]):
            matrix[row, texts[entry]] = values[entry]
    return matrix


@compiled()
def _dense_counts(starts: Any, texts: Any, counts: Any, ngrams: Indices, text_count: int) -> Floats:
    matrix = np.zeros((len(ngrams), text_count), np.float32)
    for row, ngram in enumerate(ngrams):
        for entry in range(np.uint64(starts[ngram]), np.uint64(starts[ngram + 1])):
            matrix[row, texts[entry]] = _DAMPED_COUNTS[counts[entry]]
    return matrix


@compiled()
def _add_products(
    products: Floats,
    queries: Any,
    ngrams: Indices,
    weights: Floats,
    starts: Any,
    texts: Any,
    counts: Any,
) -> None:
    for i, ngram in enumerate(ngrams):
        row, weight = products[queries[i]], weights[i]
        for entry in range(np.uint64(starts[ngram]), np.uint64(starts[ngram + 1])):
            row[texts[entry]] += weight * _DAMPED_COUNTS[counts[entry]]


@compiled()
def _count_users(
    queries: Any, ngrams: Indices, starts: Any, texts: Any, held_out: Any, enough: int
) -> Indices:
    users, hidden = np.zeros(len(ngrams), np.intp), held_out.sum(axis=1)
    for i in np.flatnonzero(ngrams >= 0):
        start, end = starts[ngrams[i]], starts[ngrams[i] + 1]
        users[i] = end - start
        if users[i] < enough + hidden[queries[i]]:
            for entry in range(start, end):
                users[i] -= held_out[queries[i], texts[entry]]
    return users
