"""From the pages of each charter to one vector for each image expert."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from chartadate.features.image.pictures import Floats
from chartadate.features.image.shape_context import RINGS, SECTORS
from chartadate.features.image.strokes import DIRECTIONS, HINGE_LEGS, LENGTHS, TANGENT_GAPS
from chartadate.features.image.survey import page_problem, survey_of
from chartadate.features.image.vectors import nearest_words, unit_rows
from chartadate.features.records import PageFeatures

Charters = Sequence[Sequence[PageFeatures]]

# The paper, too, learns its codebooks from 1,000 images.
MOST_CHARTERS = 1000
CODEBOOK_SIZES = (200, 240, 280, 320, 360)
CODEBOOK_POINTS = 100_000
EXPERTS = {"bends": "Curves and corners", "widths": "Pen width and spacing"}
SIZES = {
    "bends": (len(HINGE_LEGS) + len(TANGENT_GAPS)) * DIRECTIONS**2,
    "widths": 2 * DIRECTIONS * LENGTHS,
}


def sample_of(charters: Charters, most: int, seed: int) -> Charters:
    chosen = np.random.default_rng(seed).permutation(len(charters))[:most]
    return [charters[index] for index in np.sort(chosen)]


def pooled(charters: Charters, name: str) -> Floats:
    """Each charter's mean of one feature, a page counting by its amount of writing."""
    means = np.zeros((len(charters), SIZES[name]), np.float32)
    for mean, pages in zip(means, charters, strict=True):
        usable = [page for page in pages if not page_problem(page)]
        amounts = [survey_of(page).outline for page in usable]
        for page, amount in zip(usable, amounts, strict=True):
            mean += page[name].ravel() * np.float32(amount / sum(amounts))
    return means


@dataclass(frozen=True)
class ScriptEncoder:
    """The default recipe's vectors: how a charter's script differs from the collection's mean."""

    means: Mapping[str, Floats]

    @classmethod
    def fit(cls, charters: Charters, seed: int = 0) -> Self:
        sample = sample_of(charters, MOST_CHARTERS, seed)
        means = {}
        for name in EXPERTS:
            roots = np.sqrt(pooled(sample, name))
            means[name] = roots.sum(axis=0) / np.float32(max(1, roots.any(axis=1).sum()))
        return cls(means)

    def differences(self, charters: Charters) -> dict[str, Floats]:
        """As `transform`, but a script far from the mean keeps its longer vector."""
        vectors = {}
        for name, expert in EXPERTS.items():
            roots = np.sqrt(pooled(charters, name))
            vectors[expert] = (roots - self.means[name]) * roots.any(axis=1, keepdims=True)
        return vectors

    def transform(self, charters: Charters) -> dict[str, Floats]:
        """Rows of unit length, or of zeros for a charter with no legible page."""
        return {expert: unit_rows(rows) for expert, rows in self.differences(charters).items()}

    def to_arrays(self) -> dict[str, NDArray]:
        return dict(self.means)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> Self:
        return cls({name: arrays[name] for name in EXPERTS})


@dataclass(frozen=True)
class CodebookEncoder:
    """The paper's vectors (II-A4): the relative frequency of each word of five codebooks."""

    codebooks: Sequence[Floats]

    @classmethod
    def fit(cls, charters: Charters, seed: int = 0) -> Self:
        from sklearn.cluster import MiniBatchKMeans

        random = np.random.default_rng(seed)
        sample = sample_of(charters, MOST_CHARTERS, seed)
        each = CODEBOOK_POINTS // max(1, len(sample))
        points = np.concatenate([random.permutation(_cloud(pages))[:each] for pages in sample])
        # Repeats make up the number where a few scraps have fewer points than a codebook words.
        points = np.resize(points, (max(len(points), *CODEBOOK_SIZES), RINGS * SECTORS))
        learners = (
            MiniBatchKMeans(size, n_init=1, max_iter=5, batch_size=4096, random_state=seed)
            for size in CODEBOOK_SIZES
        )
        return cls([learner.fit(points).cluster_centers_ for learner in learners])

    def transform(self, charters: Charters) -> dict[str, Floats]:
        shares = [np.zeros((len(charters), len(words)), np.float32) for words in self.codebooks]
        for row, pages in enumerate(charters):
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


def _cloud(pages: Sequence[PageFeatures]) -> Floats:
    """The shape contexts of a charter's legible pages, each normalised to sum to one."""
    clouds = [page["shape_contexts"] for page in pages if not page_problem(page)]
    counts = np.concatenate([np.zeros((0, RINGS * SECTORS), np.float32), *clouds])
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
