"""A charter's pages as one vector of shapes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from chartadate.errors import ChartadateError
from chartadate.features.image.arrays import Floats
from chartadate.features.image.survey import page_problem, survey_of
from chartadate.features.image.vectors import unit_rows
from chartadate.features.records import PageFeatures

Charters = Sequence[Sequence[PageFeatures]]

AXES = 32
# A kind of shape that is rarer than this on a page is too poorly measured to count in full.
RARE = 2e-4


def legible(pages: Sequence[PageFeatures]) -> list[PageFeatures]:
    return [page for page in pages if not page_problem(page)]


def sample_of(charters: Charters, most: int, seed: int) -> Charters:
    """The legible pages of at most so many charters that have any."""
    usable = [pages for pages in map(legible, charters) if pages]
    if not usable:
        raise ChartadateError("None of the images shows handwriting to learn from.")
    chosen = np.random.default_rng(seed).permutation(len(usable))[:most]
    return [usable[index] for index in np.sort(chosen)]


def page_shares(pages: Sequence[PageFeatures]) -> Floats:
    """Each page's share of the charter's writing."""
    amounts = np.array([survey_of(page).outline for page in pages], np.float32)
    return amounts / amounts.sum()


@dataclass(frozen=True)
class ShapePool:
    """VLAD: for each kind of shape, how a charter's own differ from the collection's."""

    name: str  # of the size of patch
    means: Floats  # (kinds, patch)
    whitening: Floats  # (patch, AXES)

    @classmethod
    def fit(cls, sample: Charters, name: str) -> Self:
        """`sample` comes from `sample_of`."""
        sums, shares = map(np.array, zip(*(_pooled(pages, name) for pages in sample), strict=True))
        means = sums.sum(axis=0) / np.maximum(shares.sum(axis=0), 1e-9)
        rows = _residuals(sums, shares, means).reshape(-1, means.shape[1])
        squares, axes = np.linalg.eigh(rows.T @ rows / len(rows))
        return cls(name, means, axes[:, -AXES:] / np.sqrt(squares[-AXES:].clip(1e-6)))

    def transform(self, charters: Charters) -> Floats:
        """(charters, kinds * AXES); zeros for a charter with no legible page."""
        vectors = np.zeros((len(charters), len(self.means) * AXES), np.float32)
        for vector, pages in zip(vectors, map(legible, charters), strict=True):
            if pages:
                kinds = _residuals(*_pooled(pages, self.name), self.means) @ self.whitening
                # The root of each kind's length, so that one repeated ornament cannot dominate.
                lengths = np.linalg.norm(kinds, axis=1, keepdims=True)
                vector[:] = (unit_rows(kinds) * np.sqrt(lengths / len(kinds))).ravel()
        return vectors

    def to_arrays(self) -> dict[str, NDArray]:
        return {f"{self.name}_means": self.means, f"{self.name}_whitening": self.whitening}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], name: str) -> Self:
        return cls(name, arrays[f"{name}_means"], arrays[f"{name}_whitening"])


def _pooled(pages: Sequence[PageFeatures], name: str) -> tuple[Floats, Floats]:
    """Each kind's mean patch times its share of all patches, and that share."""
    counts = np.array([page[f"{name}_counts"] for page in pages], np.float32)
    shares = counts * (page_shares(pages) / counts.sum(axis=1))[:, None]
    sums = np.einsum("pk,pkd->kd", shares, np.array([page[name] for page in pages], np.float32))
    return sums, shares.sum(axis=0)[:, None]


def _residuals(sums: Floats, shares: Floats, means: Floats) -> Floats:
    return (sums - shares * means) / np.sqrt(shares + RARE)
