"""Which circle of experts dates a charter, where a panel has several."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from chartadate.dating.batches import batches
from chartadate.dating.experts import Inputs
from chartadate.dating.groups import UNSEEN
from chartadate.dating.timeline import Floats, Indices
from chartadate.features.text.ngrams import Ngrams, count_ngrams

_SKETCH_SIZE = 1024
# Circles overlap, so that a charter near a border still has its neighbours around it.
_OVERLAP = 1.6


class Router(Protocol):
    def route(self, inputs: Inputs, groups: Indices) -> Indices: ...


@dataclass(frozen=True)
class OneCircle:
    def route(self, inputs: Inputs, groups: Indices) -> Indices:
        return np.zeros(len(groups), np.intp)


@dataclass(frozen=True)
class OtherHalf:
    """Circle 0 dates new charters. Circles 1 and 2 date the even and the odd groups."""

    def route(self, inputs: Inputs, groups: Indices) -> Indices:
        return np.where(groups == UNSEEN, 0, 1 + groups % 2)


@dataclass(frozen=True, eq=False)
class Lookalikes:
    """Halves a collection too large for one process, again and again, along the direction in
    which its charters differ most. No date has a say, so held-out charters stay held out."""

    directions: Floats  # (forks, sketch size)
    borders: Floats
    branches: Indices  # (forks, 2): the next fork, or ~circle

    @classmethod
    def fit(cls, inputs: Inputs, largest: int) -> tuple["Lookalikes", list[Indices]]:
        """Also return each circle's members: `largest` of them, its own and the nearest others."""
        sketches = _sketches(inputs)
        directions: list[Floats] = []
        borders: list[float] = []
        branches: list[list[int]] = []
        circles: list[Indices] = []

        def divide(rows: Indices, parts: int, outside: Floats) -> int:
            if parts == 1:
                circles.append(np.sort(np.argsort(outside, kind="stable")[:largest]))
                return ~(len(circles) - 1)
            direction = _widest_direction(sketches[rows[:: 1 + len(rows) // 4000]])
            along = sketches @ direction
            rows, cut = rows[np.argsort(along[rows])], len(rows) * (parts // 2) // parts
            fork, border = len(borders), along[rows[cut - 1 : cut + 1]].mean()
            directions.append(direction)
            borders.append(border)
            branches.append([0, 0])
            beyond = (along - border) / (along[rows].std() + 1e-9)
            branches[fork] = [
                divide(rows[:cut], parts // 2, outside + np.maximum(beyond, 0)),
                divide(rows[cut:], parts - parts // 2, outside + np.maximum(-beyond, 0)),
            ]
            return fork

        count = len(sketches)
        divide(np.arange(count), int(np.ceil(_OVERLAP * count / largest)), np.zeros(count, "f"))
        return cls(np.array(directions), np.array(borders), np.array(branches)), circles

    def route(self, inputs: Inputs, groups: Indices) -> Indices:
        beyond = (_sketches(inputs) @ self.directions.T > self.borders).astype(np.intp)
        places = np.zeros(len(groups), np.intp)
        while len(rows := np.flatnonzero(places >= 0)):
            places[rows] = self.branches[places[rows], beyond[rows, places[rows]]]
        return ~places


def _sketches(inputs: Inputs) -> Floats:
    """Vectors as they are; texts as their hashed character triples."""
    first = next(iter(inputs.values()))
    if first.dtype != object:
        return first
    sketches = np.zeros((len(first), _SKETCH_SIZE), np.float32)
    for rows in batches(len(first), 2000):
        triples = count_ngrams(list(first[rows]), Ngrams("characters", 3, 3))
        columns = np.repeat(triples.hashes % _SKETCH_SIZE, triples.spread).astype(np.intp)
        cells = triples.texts * np.intp(_SKETCH_SIZE) + columns
        np.add.at(sketches[rows].ravel(), cells, triples.counts.astype(np.float32))
    sketches /= sketches.sum(axis=1, keepdims=True).clip(1)
    return np.sqrt(sketches, out=sketches)


def _widest_direction(vectors: Floats) -> Floats:
    from sklearn.utils.extmath import randomized_svd

    return randomized_svd(vectors - vectors.mean(axis=0), 1, random_state=0)[2][0]
