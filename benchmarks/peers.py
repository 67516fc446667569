"""Other ways to date a text. Each learns from plain texts and years, and dates further texts.

The prevalence kernel was chosen among a few on training rows of the Norwegian set.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.svm import LinearSVC

BANDWIDTH, TAIL, SHRINKAGE = 3, 1.5, 40_000

Years = NDArray[np.float64]
Peer = Callable[[Sequence[str], Years, Sequence[str]], Years]


def linear_svm(texts: Sequence[str], years: Years, asked: Sequence[str]) -> Years:
    """Classify character 3-grams into ten-year bins, and answer with the bin's middle."""
    counter = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), sublinear_tf=True)
    machine = LinearSVC(random_state=0, tol=1e-2).fit(counter.fit_transform(texts), years // 10)
    return machine.predict(counter.transform(asked)) * 10 + 4.5


def word_prevalence(texts: Sequence[str], years: Years, asked: Sequence[str]) -> Years:
    """The year at which a text's word pairs were most prevalent, in the manner of DEEDS.

    A pair's prevalence is its share of all pairs, smoothed over time with a heavy-tailed kernel
    and shrunk towards its usual share.
    """
    counter = CountVectorizer(
        token_pattern=r"\S+", ngram_range=(2, 2), binary=True, dtype=np.float32
    )
    counts = csr_array(counter.fit_transform(texts)).T.tocsr()
    grid = np.arange(years.min(), years.max() + 1)
    kernel = ((1 + ((years[:, None] - grid) / BANDWIDTH) ** 2 / 2) ** -TAIL).astype(np.float32)
    totals = counts.sum(axis=0) @ kernel
    estimates = []
    for row in counter.transform(asked):
        uses = counts[row.indices]
        usual = uses.sum(axis=1)[:, None] / counts.nnz
        prevalence = (uses @ kernel + SHRINKAGE * usual) / (totals + SHRINKAGE)
        estimates.append(grid[np.argmax(row.data @ np.log(prevalence))] if row.nnz else grid.mean())
    return np.array(estimates)


def median_year(texts: Sequence[str], years: Years, asked: Sequence[str]) -> Years:
    return np.full(len(asked), np.median(years))


PEERS: dict[str, Peer] = {
    "Linear SVM, 10-year bins": linear_svm,
    "Word prevalence (DEEDS)": word_prevalence,
    "Always the median year": median_year,
}
