"""From the pages of each charter to one vector for each image expert."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from chartadate.features.image.arrays import Floats
from chartadate.features.image.pooling import Charters, ShapePool, legible, page_shares, sample_of
from chartadate.features.image.vectors import nearest_words, unit_rows
from chartadate.features.records import PageFeatures

# The paper, too, learns its codebooks from 1,000 images.
MOST_CHARTERS = 1000
CODEBOOK_SIZES = (200, 240, 280, 320, 360)
CODEBOOK_POINTS = 100_000
SHAPE_EXPERTS = {"letters": "Letter shapes", "strokes": "Stroke shapes"}
BENDS_EXPERT = "Curves and corners"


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

    def to_arrays(self) -> dict[str, NDArray]:
        arrays = {name: array for pool in self.pools for name, array in pool.to_arrays().items()}
        return arrays | {"mean_bends": self.mean_bends}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> Self:
        pools = [ShapePool.from_arrays(arrays, name) for name in SHAPE_EXPERTS]
        return cls(pools, arrays["mean_bends"])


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

    def to_arrays(self) -> dict[str, NDArray]:
        return {f"codebook_{len(words)}": words for words in self.codebooks}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> Self:
        return cls([arrays[f"codebook_{size}"] for size in CODEBOOK_SIZES])


def root_bends(pages: Sequence[PageFeatures]) -> Floats:
    # Roots of shares, so that rare bends count too (Hellinger's distance).
    return np.sqrt(page_shares(pages) @ np.array([page["bends"].ravel() for page in pages]))


def _cloud(pages: Sequence[PageFeatures]) -> Floats:
    """The pages' shape contexts, each normalised to sum to one."""
    counts = np.concatenate([page["shape_contexts"] for page in pages], dtype=np.float32)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
