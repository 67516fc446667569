"""Which shard of experts dates a charter, where an ensemble has several."""

from dataclasses import dataclass

import numpy as np

from chartadate.arrays import Floats, Indices
from chartadate.batches import slices
from chartadate.dating.experts.shard import Inputs
from chartadate.dating.groups import UNSEEN
from chartadate.text.ngrams import Ngrams, count_ngrams
from chartadate.vectors import nearest_words

_SKETCH_SIZE = 1024
# Shards overlap, so that a charter near a border still has its neighbours around it.
_OVERLAP = 1.6


@dataclass(frozen=True)
class OneShard:
    def route(self, inputs: Inputs, groups: Indices) -> Indices:
        return np.zeros(len(groups), np.intp)


@dataclass(frozen=True)
class CrossFitting:
    """Shard 0 dates new charters. Shards 1 and 2 date the even and the odd groups."""

    def route(self, inputs: Inputs, groups: Indices) -> Indices:
        return np.where(groups == UNSEEN, 0, 1 + groups % 2)


@dataclass(frozen=True, eq=False)
class NearestCentre:
    """Divides a collection too large for one process among the centres of k-means. No date has a
    say, so held-out charters stay held out."""

    centres: Floats

    @classmethod
    def fit(cls, inputs: Inputs, largest: int) -> tuple["NearestCentre", list[Indices]]:
        """Also return each shard's members: `largest` of them, its own and the nearest others."""
        from sklearn.cluster import BisectingKMeans

        sketches = _sketches(inputs)
        count = int(np.ceil(_OVERLAP * len(sketches) / largest))
        means = BisectingKMeans(count, random_state=0, bisecting_strategy="largest_cluster")
        distances = means.fit(sketches[:: 1 + len(sketches) // 20_000]).transform(sketches) ** 2
        beyond = distances - distances.min(axis=1, keepdims=True) + 1e-3 * distances
        return cls(means.cluster_centers_), [np.sort(own.argsort()[:largest]) for own in beyond.T]

    def route(self, inputs: Inputs, groups: Indices) -> Indices:
        return nearest_words(_sketches(inputs), self.centres)


Router = OneShard | CrossFitting | NearestCentre


def _sketches(inputs: Inputs) -> Floats:
    """Vectors as they are; texts as their hashed character triples."""
    first = next(iter(inputs.values()))
    if first.dtype != object:
        return first
    sketches = np.zeros((len(first), _SKETCH_SIZE), np.float32)
    for rows in slices(len(first), 2000):
        triples = count_ngrams(list(first[rows]), Ngrams("characters", 3, 3))
        columns = np.repeat(triples.hashes % _SKETCH_SIZE, triples.document_frequency).astype(
            np.intp
        )
        cells = triples.texts * np.intp(_SKETCH_SIZE) + columns
        np.add.at(sketches[rows].ravel(), cells, triples.counts.astype(np.float32))
    sketches /= sketches.sum(axis=1, keepdims=True).clip(1)
    return np.sqrt(sketches, out=sketches)
