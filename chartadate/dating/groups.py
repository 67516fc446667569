"""Charters that are held out together, and the folds that the fusion's weights are learned in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Indices
from chartadate.dating.evidence import Evidence, Example
from chartadate.text.sameness import same_texts

FOLDS = 5
# The group, and the fold, of a charter that has nothing to do with any dated one.
UNSEEN = -1


def folds_of(groups: Indices) -> Indices:
    return np.where(groups == UNSEEN, UNSEEN, groups % FOLDS)


@dataclass(frozen=True, eq=False)
class Groups:
    """The group number of each example."""

    keys: NDArray[np.int64]
    numbers: Indices

    @classmethod
    def find(cls, examples: Sequence[Example], trains: Indices) -> "Groups":
        """Join the catalogue's groups and duplicates. Groups where nobody trains are UNSEEN."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        first: dict[str, int] = {}
        links = [(first.setdefault(e.group, row), row) for row, e in enumerate(examples) if e.group]
        links += same_charters([example.evidence for example in examples])
        ends = np.array(links, np.intp).reshape(-1, 2).T
        graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(len(examples),) * 2)
        count, labels = connected_components(graph, directed=False)
        training = np.random.default_rng(0).permutation(np.unique(labels[trains]))
        renumbered = np.full(count, UNSEEN)
        renumbered[training] = np.arange(len(training))
        return cls(np.array([example.key for example in examples]), renumbered[labels])

    def of(self, keys: Sequence[Iterable[int]]) -> Indices:
        """For each row of keys, the groups of those examples in order, padded with UNSEEN."""
        rows = [
            list(dict.fromkeys(n for key in row for n in self.numbers[self.keys == key] if n >= 0))
            for row in keys
        ]
        groups = np.full((len(rows), max([1, *map(len, rows)])), UNSEEN)
        for padded, row in zip(groups, rows, strict=True):
            padded[: len(row)] = row
        return groups


def same_charters(evidences: Sequence[Evidence]) -> list[tuple[int, int]]:
    """Pairs of rows, enough to link those that have the same text or the same page."""
    pairs = same_texts([evidence.text for evidence in evidences])
    if owners := [row for row, evidence in enumerate(evidences) for _ in evidence.pages]:
        from chartadate.image.sameness import same_pages  # it loads OpenCV

        pages = [page for evidence in evidences for page in evidence.pages]
        pairs += [(owners[one], owners[other]) for one, other in same_pages(pages)]
    return pairs
