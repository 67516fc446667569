"""Charters that are held out together, and the folds that the fusion's weights are learned in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chartadate.dating.records import Example
from chartadate.dating.timeline import Indices
from chartadate.features.text.duplicates import duplicate_texts

FOLDS = 5
# The group, and the fold, of a charter that has nothing to do with any dated one.
UNSEEN = -1


def folds_of(groups: Indices) -> Indices:
    return np.where(groups == UNSEEN, UNSEEN, groups % FOLDS)


@dataclass(frozen=True, eq=False)
class Groups:
    """The group number of each example, and of each group that the catalogue names."""

    keys: NDArray[np.int64]
    numbers: Indices
    named: dict[str, int]

    @classmethod
    def find(
        cls, examples: Sequence[Example], same_pages: list[tuple[int, int]], trains: Indices
    ) -> "Groups":
        """Join the catalogue's groups and duplicates. Groups where nobody trains are UNSEEN."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        first: dict[str, int] = {}
        links = [(first.setdefault(e.group, row), row) for row, e in enumerate(examples) if e.group]
        links += duplicate_texts([example.evidence.text for example in examples]) + same_pages
        ends = np.array(links, np.intp).reshape(-1, 2).T
        graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(len(examples),) * 2)
        count, labels = connected_components(graph, directed=False)
        training = np.random.default_rng(0).permutation(np.unique(labels[trains]))
        renumbered = np.full(count, UNSEEN)
        renumbered[training] = np.arange(len(training))
        numbers = renumbered[labels]
        named = {name: int(numbers[row]) for name, row in first.items()}
        return cls(np.array([example.key for example in examples]), numbers, named)

    def of(self, key: int | None, name: str = "") -> Indices:
        """The one or two groups to hold out for a charter: (1, 2), its own first."""
        numbers = [*self.numbers[self.keys == key][:1], self.named.get(name, UNSEEN)]
        known = [number for number in numbers if number != UNSEEN]
        return np.array([[*known, UNSEEN, UNSEEN][:2]])
