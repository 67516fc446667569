"""How a cluster of hands explains its features: yes-or-no ones and measured ones.

As in AutoClass, features are independent within a cluster and each cluster's parameters are
integrated out. Unlike there, the prior is centred on the whole collection, and each feature has
its own unknown contrast: how far the clusters differ in it, from not at all to completely. So a
feature that says nothing costs nothing, and hundreds of them cannot outvote the telling ones.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, gammaln, rel_entr, softmax

from chartadate.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Fit:
    """What one partition into clusters makes of a set of features."""

    evidence: float  # log probability of the values, given the partition
    totals: list[Floats]  # each term summed, (clusters + 1, features); the last is empty
    contrast: Floats  # (features,) variance between clusters over that within


class Attributes(ABC):
    """Features of one kind: (hands, features) with NaN where unknown, and a weight for each."""

    CONTRASTS: tuple[float, ...]
    # Functions of the values, zero where unknown, whose sums are all that a cluster needs.
    terms: list[Floats]

    def __init__(self, values: Floats, weights: Floats | None = None) -> None:
        values = np.asarray(values, np.float64)
        self.known = (~np.isnan(values)).astype(np.float64)
        self.total = np.maximum(self.known.sum(0), 1)
        self.mean = np.nansum(values, 0) / self.total
        deviations = np.nan_to_num(values - self.mean)
        variances = (deviations**2).sum(0) / self.total
        varies = variances > 1e-18 * self.mean**2 + 1e-24
        self.weights = varies * (1.0 if weights is None else np.asarray(weights, np.float64))
        self.spread = np.sqrt(np.where(varies, variances, np.inf))
        self.deviations = deviations
        # For distances: the features keep their proportions, at a mean variance of one.
        self.scaled = deviations / np.sqrt(variances[varies].mean() if varies.any() else 1)

    def fit(self, labels: Indices) -> Fit:
        """Hands labelled -1 are in no cluster yet."""
        placed = np.flatnonzero(labels >= 0)
        members = csr_array(
            (np.ones(len(placed)), (labels[placed], placed)), (labels.max() + 2, len(labels))
        )
        totals = [members @ term for term in self.terms]
        evidence, belief = _over_contrasts(self._evidence(totals), self.weights)
        between = np.divide(self.CONTRASTS, np.add(self.CONTRASTS, 1)) @ belief
        return Fit(evidence, totals, between / (1 - between))

    def log_likelihood(self, fit: Fit, labels: Indices) -> Floats:
        """(hands, clusters + 1). Each hand is left out of its own, which it would flatter."""
        result = self._weighted @ np.hstack(self._factors(fit.totals, fit.contrast), dtype="f4").T
        placed = np.flatnonzero(labels >= 0)
        own = labels[placed]
        rest = [sums[own] - term[placed] for sums, term in zip(fit.totals, self.terms, strict=True)]
        factors = np.hstack(self._factors(rest, fit.contrast), dtype="f4")
        result[placed, own] = np.einsum("ij,ij->i", self._weighted[placed], factors)
        return result

    @cached_property
    def _weighted(self) -> Floats:
        return np.hstack([term * self.weights for term in self.terms], dtype="f4")

    @abstractmethod
    def influence(self, fit: Fit) -> Floats:
        """(clusters + 1, features): each cluster's divergence from the collection, in nats."""

    @abstractmethod
    def _evidence(self, totals: Sequence[Floats]) -> Floats:
        """(contrasts, features): log probability of each feature's values, up to a constant."""

    @abstractmethod
    def _factors(self, totals: Sequence[Floats], contrast: Floats) -> list[Floats]:
        """Each cluster's log likelihood of a further hand, as coefficients of that hand's terms."""


class YesNo(Attributes):
    """Bernoulli features, with a beta prior around each one's share of the collection."""

    CONTRASTS = (1e-5, 0.03, 0.12, 0.5, 2.0)

    def __init__(self, values: Floats, weights: Floats | None = None) -> None:
        super().__init__(values, weights)
        self.terms = [(values == 1).astype(np.float64), (values == 0).astype(np.float64)]
        self._usual = (self.mean * self.total + 0.5) / (self.total + 1)

    def _share(self, totals: Sequence[Floats], contrast: Floats) -> Floats:
        yes, no = totals
        return (yes * contrast + self._usual) / ((yes + no) * contrast + 1)

    def _evidence(self, totals: Sequence[Floats]) -> Floats:
        yes, no = totals
        strength = 1 / np.array(self.CONTRASTS)[:, None]
        return (
            _log_rising(strength * self._usual, yes)
            + _log_rising(strength * (1 - self._usual), no)
            - _log_rising(strength * np.ones_like(self._usual), yes + no)
        )

    def _factors(self, totals: Sequence[Floats], contrast: Floats) -> list[Floats]:
        share = self._share(totals, contrast)
        return [np.log(share), np.log1p(-share)]

    def influence(self, fit: Fit) -> Floats:
        share = self._share(fit.totals, fit.contrast)
        return self.weights * (rel_entr(share, self._usual) + rel_entr(1 - share, 1 - self._usual))


class Continuous(Attributes):
    """Normal features. Each cluster has its own means and variances: some scribes vary more."""

    CONTRASTS = (0.0, 0.15, 0.5, 1.5, 4.0, 12.0, 40.0)
    # The prior on a cluster's variance is worth this many hands.
    PRIOR_HANDS = 2.0

    def __init__(self, values: Floats, weights: Floats | None = None) -> None:
        super().__init__(values, weights)
        standard = self.deviations / self.spread
        self.terms = [standard**2, standard, self.known]

    def _posterior(
        self, totals: Sequence[Floats], contrast: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """The mean, its variance as a multiple of the cluster's, and the squares about it."""
        squares, sums, counts = totals
        doubt = contrast / (1 + contrast * counts)
        return doubt * sums, doubt, squares - doubt * sums**2 + self.PRIOR_HANDS / (1 + contrast)

    def _evidence(self, totals: Sequence[Floats]) -> Floats:
        contrasts, counts = np.array(self.CONTRASTS)[:, None, None], totals[2]
        prior, freedom = self.PRIOR_HANDS, self.PRIOR_HANDS + counts
        squares = self._posterior(totals, contrasts)[2]
        twice = (
            prior * np.log(prior / (1 + contrasts))
            - freedom * np.log(squares)
            - np.log1p(contrasts * counts)
        )
        return twice.sum(1) / 2 + (gammaln(freedom / 2) - gammaln(prior / 2)).sum(0)

    def _normal(self, totals: Sequence[Floats], contrast: Floats) -> tuple[Floats, Floats]:
        """A normal in place of Student's t, so that all clusters are scored in one product."""
        mean, doubt, squares = self._posterior(totals, contrast)
        return mean, (1 + doubt) * squares / (totals[2] + self.PRIOR_HANDS)

    def _factors(self, totals: Sequence[Floats], contrast: Floats) -> list[Floats]:
        mean, variance = self._normal(totals, contrast)
        return [-0.5 / variance, mean / variance, -(mean**2 / variance + np.log(variance)) / 2]

    def influence(self, fit: Fit) -> Floats:
        """Only a different mean counts, since that is what can be seen on the page."""
        return self.weights * self._posterior(fit.totals, fit.contrast)[0] ** 2 / 2


def _log_rising(start: Floats, steps: Floats) -> Floats:
    """Sum over clusters of log(gamma(start + steps) / gamma(start)): a beta-binomial's factors.

    `start` is (contrasts, features) and `steps` (clusters, features). Small clusters repeat the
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
