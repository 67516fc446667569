"""From the pages of each charter to one vector, for each image expert and for matching hands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from chartadate.arrays import Floats
from chartadate.errors import ChartadateError
from chartadate.image.facts import PageFeatures, legible, page_shares
from chartadate.vectors import nearest_words, principal_axes, unit_rows

# The paper, too, learns its codebooks from 1,000 images.
MOST_CHARTERS = 1000
CODEBOOK_SIZES = (200, 240, 280, 320, 360)
CODEBOOK_POINTS = 100_000
SHAPE_EXPERTS = {"letters": "Letter shapes", "strokes": "Stroke shapes"}
BENDS_EXPERT = "Curves and corners"
Charters = Sequence[Sequence[PageFeatures]]
AXES = 32
# A kind of shape that is rarer than this on a page is too poorly measured to count in full.
RARE = 2e-4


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
        squares, axes = principal_axes(rows, AXES)
        return cls(name, means, axes / np.sqrt((squares / len(rows)).clip(1e-6)))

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


@dataclass(frozen=True)
class ScriptEncoder:
    """The default recipe's vectors: how a charter's script differs from the collection's mean."""

    pools: Sequence[ShapePool]
    mean_bends: Floats

    @classmethod
    def fit(cls, charters: Charters, seed: int = 0) -> Self:
        sample = sample_of(charters, MOST_CHARTERS, seed)
        pools = [ShapePool.fit(sample, name) for name in SHAPE_EXPERTS]
        return cls(pools, np.mean([root_bends(pages) for pages in sample], axis=0))

    def transform(self, charters: Charters) -> dict[str, Floats]:
        """Rows of unit length, or of zeros for a charter with no legible page."""
        bends = np.zeros((len(charters), len(self.mean_bends)), np.float32)
        for row, pages in zip(bends, map(legible, charters), strict=True):
            if pages:
                row[:] = root_bends(pages) - self.mean_bends
        vectors = {SHAPE_EXPERTS[pool.name]: pool.transform(charters) for pool in self.pools}
        return {name: unit_rows(rows) for name, rows in (vectors | {BENDS_EXPERT: bends}).items()}


@dataclass(frozen=True)
class CodebookEncoder:
    """The paper's vectors (II-A4): the relative frequency of each word of five codebooks."""

    codebooks: Sequence[Floats]

    @classmethod
    def fit(cls, charters: Charters, seed: int = 0) -> Self:
        from sklearn.cluster import MiniBatchKMeans

        random = np.random.default_rng(seed)
        sample = sample_of(charters, MOST_CHARTERS, seed)
        each = CODEBOOK_POINTS // len(sample)
        points = np.concatenate([random.permutation(_cloud(pages))[:each] for pages in sample])
        # Repeats make up the number where a few scraps have fewer points than a codebook words.
        points = np.resize(points, (max(len(points), *CODEBOOK_SIZES), points.shape[1]))
        learners = (
            MiniBatchKMeans(size, n_init=1, max_iter=5, batch_size=4096, random_state=seed)
            for size in CODEBOOK_SIZES
        )
        return cls([learner.fit(points).cluster_centers_ for learner in learners])

    def transform(self, charters: Charters) -> dict[str, Floats]:
        shares = [np.zeros((len(charters), len(words)), np.float32) for words in self.codebooks]
        for row, pages in enumerate(map(legible, charters)):
            if not pages:
                continue
            cloud = _cloud(pages)
            for table, words in zip(shares, self.codebooks, strict=True):
                counts = np.bincount(nearest_words(cloud, words), minlength=len(words))
                table[row] = counts / max(1, len(cloud))
        return {f"Codebook of {table.shape[1]} shapes": table for table in shares}


def _cloud(pages: Sequence[PageFeatures]) -> Floats:
    """The pages' shape contexts, each normalised to sum to one."""
    counts = np.concatenate([page["shape_contexts"] for page in pages], dtype=np.float32)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def sample_of(charters: Charters, most: int, seed: int) -> Charters:
    """The legible pages of at most so many charters that have any."""
    usable = [pages for pages in map(legible, charters) if pages]
    if not usable:
        raise ChartadateError("None of the images shows handwriting to learn from.")
    chosen = np.random.default_rng(seed).permutation(len(usable))[:most]
    return [usable[index] for index in np.sort(chosen)]


def _pooled(pages: Sequence[PageFeatures], name: str) -> tuple[Floats, Floats]:
    """Each kind's mean patch times its share of all patches, and that share."""
    counts = np.array([page[f"{name}_counts"] for page in pages], np.float32)
    shares = counts * (page_shares(pages) / counts.sum(axis=1))[:, None]
    sums = np.einsum("pk,pkd->kd", shares, np.array([page[name] for page in pages], np.float32))
    return sums, shares.sum(axis=0)[:, None]


def _residuals(sums: Floats, shares: Floats, means: Floats) -> Floats:
    return (sums - shares * means) / np.sqrt(shares + RARE)


def root_bends(pages: Sequence[PageFeatures]) -> Floats:
    # Roots of shares, so that rare bends count too (Hellinger's distance).
    return np.sqrt(page_shares(pages) @ np.array([page["bends"].ravel() for page in pages]))
