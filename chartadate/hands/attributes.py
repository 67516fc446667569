"""How a class of hands explains its features: yes-or-no ones and measured ones.

As in AutoClass, features are independent within a class and each class's parameters are
integrated out. Unlike there, the prior is centred on the whole collection, and each feature has
its own unknown contrast: how far the classes differ in it, from not at all to completely. So a
feature that says nothing costs nothing, and hundreds of them cannot outvote the telling ones.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import digamma, gammaln, rel_entr, softmax

Floats = NDArray[np.floating[Any]]
Labels = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Fit:
    """What one division into classes makes of a set of features."""

    evidence: float  # log probability of the values, given the division
    counts: Floats  # (classes + 1, features) known values; the last class is empty
    sums: Floats  # (classes + 1, features)
    contrast: Floats  # (features,) variance between classes over that within


class Attributes(ABC):
    """Features of one kind: (hands, features) with NaN where unknown, and a weight for each."""

    CONTRASTS: tuple[float, ...]

    def __init__(self, values: Floats, weights: Floats | None = None) -> None:
        values = np.asarray(values, np.float64)
        self.known = (~np.isnan(values)).astype(np.float64)
        self.values = np.nan_to_num(values)
        self.total = np.maximum(self.known.sum(0), 1)
        self.mean = self.values.sum(0) / self.total
        deviations = (self.values - self.mean) * self.known
        spread = np.sqrt((deviations**2).sum(0) / self.total)
        varies = spread > 1e-9 * np.abs(self.mean) + 1e-12
        self.spread = np.where(varies, spread, np.inf)
        # For distances: features keep their sizes among themselves, with a mean variance of one.
        self.scaled = (
            deviations * varies / np.sqrt(np.mean(spread[varies] ** 2) if varies.any() else 1)
        )
        self.weights = varies * (1.0 if weights is None else np.asarray(weights, np.float64))

    def fit(self, labels: Labels) -> Fit:
        """Hands labelled -1 are in no class yet."""
        placed = np.flatnonzero(labels >= 0)
        members = csr_array(
            (np.ones(len(placed)), (labels[placed], placed)), (labels.max() + 2, len(labels))
        )
        counts, sums = members @ self.known, members @ self.values
        contrasts = np.array(self.CONTRASTS)
        evidence, belief = _over_contrasts(self._evidence(counts, sums, placed), self.weights)
        between = (contrasts / (1 + contrasts)) @ belief
        return Fit(evidence, counts, sums, between / (1 - between))

    def log_likelihood(self, fit: Fit, labels: Labels) -> Floats:
        """(hands, classes + 1). Each hand is left out of its own class, which it would flatter."""
        terms = np.hstack([term * self.weights for term in self._terms()], dtype=np.float32)
        factors = np.hstack(self._factors(fit.counts, fit.sums, fit.contrast), dtype=np.float32)
        result = terms @ factors.T
        placed = np.flatnonzero(labels >= 0)
        own = labels[placed]
        counts, sums = fit.counts[own] - self.known[placed], fit.sums[own] - self.values[placed]
        factors = np.hstack(self._factors(counts, sums, fit.contrast), dtype=np.float32)
        result[placed, own] = np.einsum("ij,ij->i", terms[placed], factors)
        return result

    @abstractmethod
    def influence(self, fit: Fit) -> Floats:
        """(classes + 1, features): each class's divergence from the collection, in nats."""

    @abstractmethod
    def _evidence(self, counts: Floats, sums: Floats, placed: Labels) -> Floats:
        """(contrasts, features): log probability of each feature's values, up to a constant."""

    @abstractmethod
    def _terms(self) -> list[Floats]:
        """Functions of the values, in which the log likelihood is linear."""

    @abstractmethod
    def _factors(self, counts: Floats, sums: Floats, contrast: Floats) -> list[Floats]:
        """Each class's coefficients of those terms."""


class YesNo(Attributes):
    """Bernoulli features, with a beta prior around each one's share of the collection."""

    CONTRASTS = (1e-5, 0.03, 0.12, 0.5, 2.0)

    @property
    def _usual(self) -> Floats:
        return (self.mean * self.total + 0.5) / (self.total + 1)

    def _share(self, counts: Floats, sums: Floats, contrast: Floats) -> Floats:
        return (sums * contrast + self._usual) / (counts * contrast + 1)

    def _evidence(self, counts: Floats, sums: Floats, placed: Labels) -> Floats:
        strength = 1 / np.array(self.CONTRASTS)[:, None]
        return (
            _log_rising(strength * self._usual, sums)
            + _log_rising(strength * (1 - self._usual), counts - sums)
            - _log_rising(strength * np.ones_like(self._usual), counts)
        )

    def _terms(self) -> list[Floats]:
        return [self.values, self.known - self.values]

    def _factors(self, counts: Floats, sums: Floats, contrast: Floats) -> list[Floats]:
        share = self._share(counts, sums, contrast)
        return [np.log(share), np.log1p(-share)]

    def influence(self, fit: Fit) -> Floats:
        share = self._share(fit.counts, fit.sums, fit.contrast)
        return self.weights * (rel_entr(share, self._usual) + rel_entr(1 - share, 1 - self._usual))


class Measured(Attributes):
    """Normal features, each with one variance within all classes."""

    CONTRASTS = (0.0, 0.15, 0.5, 1.5, 4.0, 12.0, 40.0)
    # The prior on the variance within classes is worth this many hands.
    PRIOR_HANDS = 2.0

    def __init__(self, values: Floats, weights: Floats | None = None) -> None:
        super().__init__(values, weights)
        self.values = (self.values - self.mean) * self.known / self.spread

    def _evidence(self, counts: Floats, sums: Floats, placed: Labels) -> Floats:
        contrasts = np.array(self.CONTRASTS)[:, None]
        growth = 1 + contrasts[:, None] * counts
        residue = (self.values[placed] ** 2).sum(0) - contrasts * (sums**2 / growth).sum(1)
        prior = self.PRIOR_HANDS / (1 + contrasts)
        return (
            self.PRIOR_HANDS * np.log(prior)
            - (counts.sum(0) + self.PRIOR_HANDS) * np.log(residue + prior)
            - np.log(growth).sum(1)
        ) / 2

    def _normal(self, counts: Floats, sums: Floats, contrast: Floats) -> tuple[Floats, Floats]:
        doubt = contrast / (1 + contrast * counts)
        return doubt * sums, (1 + doubt) / (1 + contrast)

    def _terms(self) -> list[Floats]:
        return [self.values**2, self.values, self.known]

    def _factors(self, counts: Floats, sums: Floats, contrast: Floats) -> list[Floats]:
        mean, variance = self._normal(counts, sums, contrast)
        return [-0.5 / variance, mean / variance, -(mean**2 / variance + np.log(variance)) / 2]

    def influence(self, fit: Fit) -> Floats:
        mean, variance = self._normal(fit.counts, fit.sums, fit.contrast)
        return self.weights * (mean**2 + variance - 1 - np.log(variance)) / 2


def _log_rising(start: Floats, steps: Floats) -> Floats:
    """Sum over classes of log(gamma(start + steps) / gamma(start)): a beta-binomial's factors.

    `start` is (contrasts, features) and `steps` (classes, features). Small classes repeat the
    same few whole numbers, so each is worked out once.
    """
    features = steps.shape[1]
    repeats = np.bincount((steps.astype(np.intp) * features + np.arange(features)).ravel())
    found = np.flatnonzero(repeats)
    step, feature = np.divmod(found, features)
    logs = repeats[found] * (gammaln(start[:, feature] + step) - gammaln(start)[:, feature])
    return np.array([np.bincount(feature, row, features) for row in logs])


def _over_contrasts(evidence: Floats, weights: Floats) -> tuple[float, Floats]:
    """Integrate out each feature's contrast, and how common each contrast is (variational Bayes).

    Returns the total evidence, and the (contrasts, features) belief in each contrast.
    """
    common = np.ones(len(evidence))
    for _ in range(12):
        belief = softmax(evidence + digamma(common)[:, None], axis=0)
        common = 1 + belief @ weights
    fitted = (belief * evidence - rel_entr(belief, 1)).sum(0) @ weights
    dirichlet = gammaln(common).sum() - gammaln(common.sum()) + gammaln(len(common))
    return float(fitted + dirichlet), belief
