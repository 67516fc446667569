"""Fuse the pooled curves on text, image and letter-forms, whichever of them a charter has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from chartadate.arrays import Floats, Indices
from chartadate.dating.ensemble import Pooled
from chartadate.dating.groups import FOLDS, folds_of
from chartadate.dating.timeline import bumps
from chartadate.vectors import softmax

_MOST_SAMPLES = 1000
# Where few charters have two kinds of evidence, the weights stay near these.
_FIRST_WEIGHT, _FURTHER_WEIGHT, _LEEWAY = 0.8, 0.6, 0.3
# A further ensemble says nothing of years that it has no dated charters from.
_IGNORANCE = 0.03


@dataclass(frozen=True, eq=False)
class Stack:
    """Each ensemble's pooled curves, largest ensemble first, and where in them each charter is."""

    pooled: Sequence[Pooled]
    places: Indices  # (ensembles, charters); -1 where the charter has no such evidence

    @property
    def applies(self) -> np.ndarray:
        positive = [np.append(pooled.admitted, False) for pooled in self.pooled]
        return np.array([t[places] for t, places in zip(positive, self.places, strict=True)])

    @property
    def caveats(self) -> Indices:
        flags = [np.append(pooled.caveats * pooled.admitted, 0) for pooled in self.pooled]
        return np.bitwise_or.reduce([f[at] for f, at in zip(flags, self.places, strict=True)])

    def subsets(self) -> Iterator[tuple[int, ...]]:
        for size in range(1, len(self.pooled) + 1):
            yield from combinations(range(len(self.pooled)), size)

    def log_curves(self, ensemble: int, charters: Indices) -> Floats:
        return self.pooled[ensemble].log_curves[self.places[ensemble, charters]]

    def terms(self, subset: tuple[int, ...], charters: Indices) -> Floats:
        """The first ensemble's log-posterior, then the others' log-likelihoods."""
        terms = [self.log_curves(subset[0], charters)]
        for ensemble in subset[1:]:
            priors = (
                self.pooled[ensemble].priors[self.places[ensemble, charters]].astype(np.float32)
            )
            length = priors.shape[1]
            priors = priors @ bumps(length, 18)
            priors /= priors.sum(axis=1, keepdims=True).clip(1e-9)
            floor = _IGNORANCE / length
            posteriors = softmax(self.log_curves(ensemble, charters))
            terms.append(np.log((posteriors + floor) / (priors + floor)))
        return np.stack(terms)


@dataclass(frozen=True)
class ProductFusion:
    """The paper's equation 4 again."""

    def fuse(
        self, stack: Stack, subset: tuple[int, ...], charters: Indices, groups: Indices
    ) -> Floats:
        return np.sum([stack.log_curves(ensemble, charters) for ensemble in subset], axis=0)


@dataclass(frozen=True, eq=False)
class LearnedFusion:
    """For each mix, weights (folds + 1, ensembles). Row f has not seen fold f; the last has all."""

    weights: dict[str, Floats]

    @classmethod
    def fit(
        cls, stack: Stack, charters: Indices, spans: Indices, groups: Indices
    ) -> "LearnedFusion":
        weights = {}
        for subset in stack.subsets():
            if len(subset) > 1:
                able = np.flatnonzero(stack.applies[list(subset)][:, charters].all(axis=0))
                able = np.random.default_rng(0).permutation(able)[:_MOST_SAMPLES]
                terms = stack.terms(subset, charters[able])
                others = (folds_of(groups[able]) != fold for fold in range(FOLDS + 1))
                weights[str(subset)] = np.array(
                    [_fit_powers(terms[:, o], spans[able][o]) for o in others]
                )
        return cls(weights)

    def fuse(
        self, stack: Stack, subset: tuple[int, ...], charters: Indices, groups: Indices
    ) -> Floats:
        weights = self.weights[str(subset)][folds_of(groups)]
        return np.einsum("cp,pcy->cy", weights, stack.terms(subset, charters))


Fusion = ProductFusion | LearnedFusion


def _fit_powers(terms: Floats, spans: Indices) -> Floats:
    from scipy.optimize import minimize

    years = np.arange(terms.shape[2])
    outside = np.where((years >= spans[:, :1]) & (years <= spans[:, 1:]), 0, -1e4)
    usual = np.array([_FIRST_WEIGHT] + [_FURTHER_WEIGHT] * (len(terms) - 1))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = np.tensordot(weights, terms, 1)
        within = scores + outside
        anywhere, inside = softmax(scores), softmax(within)
        # The log of a sum is that of its largest term, less the log of that term's share.
        log_sums = scores.max(axis=1) - np.log(anywhere.max(axis=1))
        misfit = (log_sums - within.max(axis=1) + np.log(inside.max(axis=1))).sum()
        slope = np.tensordot(terms, anywhere - inside, 2)
        deviation = (weights - usual) / _LEEWAY
        return misfit + deviation @ deviation / 2, slope + deviation / _LEEWAY

    best = minimize(loss, usual, jac=True, bounds=[(0, 1.5)] * len(terms), tol=1e-5)
    return best.x.astype(np.float32)
