"""Other ways to date a text. Each learns from plain texts and years, and dates further texts.

The prevalence kernel and the floor were chosen among a few on training rows of the Norwegian set.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import logsumexp, softmax
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import linear_kernel
from sklearn.svm import LinearSVC

BANDWIDTH, TAIL, SHRINKAGE = 3, 1.5, 40_000
BUMPS, NOISE, FLOOR = (2, 6, 18, 50), 0.02, 0.1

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


def simple_processes(texts: Sequence[str], years: Years, asked: Sequence[str]) -> Years:
    """Three Gaussian processes with a fixed kernel regress bumps around the year. Their curves
    are pooled log-linearly, with the weights that give the highest leave-one-out likelihood."""
    grid = np.arange(years.min() - 30, years.max() + 31)
    targets = np.hstack([np.exp(-0.5 * ((years[:, None] - grid) / w) ** 2) for w in BUMPS])
    prior, own, new = targets.mean(axis=0), [], []
    centred = (targets - prior).astype(np.float32)
    for analyzer, sizes in (("char", (2, 3)), ("char", (5, 5)), ("word", (1, 2))):
        counter = TfidfVectorizer(
            analyzer=analyzer, ngram_range=sizes, sublinear_tf=True, min_df=2, dtype=np.float32
        )
        known = counter.fit_transform(texts)
        covariances = np.exp(linear_kernel(known) - 1)
        covariances[np.diag_indices(len(texts))] += NOISE
        inverse = inv(covariances, overwrite_a=True)
        solved = inverse @ centred
        own.append(targets - solved / inverse.diagonal()[:, None])
        new.append(prior + np.exp(linear_kernel(counter.transform(asked), known) - 1) @ solved)

    def logs(curves: Years) -> Years:
        floored = np.log(np.maximum(curves, 0) + FLOOR)
        return floored.reshape(len(curves), len(BUMPS), -1).astype(np.float32)

    rows = np.arange(len(years))[:: 1 + len(years) // 3000]
    priors = [np.tile(prior, (count, 1)) for count in (len(rows), len(asked))]
    features = np.hstack([logs(c) for c in (priors[0], *(curves[rows] for curves in own))])
    at_truth = features[np.arange(len(rows)), :, (years[rows] - grid[0]).astype(int)].mean(axis=0)

    def loss(weights: Years) -> tuple[float, Years]:
        scores = weights.astype(np.float32) @ features
        expected = np.einsum("cy,cfy->f", softmax(scores, axis=1), features) / len(rows)
        return logsumexp(scores, axis=1).mean() - weights @ at_truth, expected - at_truth

    weights = minimize(loss, np.zeros(len(at_truth)), jac=True, method="L-BFGS-B", tol=1e-6).x
    mass = softmax(weights @ np.hstack([logs(c) for c in (priors[1], *new)]), axis=1)
    return grid[(mass.cumsum(axis=1) < 0.5).sum(axis=1)]


def median_year(texts: Sequence[str], years: Years, asked: Sequence[str]) -> Years:
    return np.full(len(asked), np.median(years))


PEERS: dict[str, Peer] = {
    "Three simple Gaussian processes": simple_processes,
    "Linear SVM, 10-year bins": linear_svm,
    "Word prevalence (DEEDS)": word_prevalence,
    "Always the median year": median_year,
}
