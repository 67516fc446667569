"""Fuse the verdicts on text, image and letter-forms, whichever of them a charter has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Protocol

import numpy as np

from chartadate.dating.groups import FOLDS, folds_of
from chartadate.dating.panels import Verdicts
from chartadate.dating.timeline import Floats, Indices, bumps, normalised

_MOST_LESSONS = 1000
# Where few charters have two kinds of evidence, the weights stay near these.
_FIRST_WEIGHT, _FURTHER_WEIGHT, _LEEWAY = 0.8, 0.6, 0.3
# A further panel says nothing of years that it has no dated charters from.
_IGNORANCE = 0.03


@dataclass(frozen=True, eq=False)
class Hearing:
    """Each panel's verdicts, largest panel first, and where in them each charter is."""

    verdicts: Sequence[Verdicts]
    places: Indices  # (panels, charters); -1 where the charter has no such evidence

    @property
    def heard(self) -> np.ndarray:
        trusted = [np.append(verdicts.trust > 0, False) for verdicts in self.verdicts]
        return np.array([t[places] for t, places in zip(trusted, self.places, strict=True)])

    def mixes(self) -> Iterator[tuple[int, ...]]:
        for size in range(1, len(self.verdicts) + 1):
            yield from combinations(range(len(self.verdicts)), size)

    def log_curves(self, panel: int, charters: Indices) -> Floats:
        return self.verdicts[panel].log_curves[self.places[panel, charters]]

    def terms(self, mix: tuple[int, ...], charters: Indices) -> Floats:
        """The first panel's log-posterior, then the others' log-likelihoods."""
        terms = [self.log_curves(mix[0], charters)]
        for panel in mix[1:]:
            priors = self.verdicts[panel].priors[self.places[panel, charters]].astype(np.float32)
            length = priors.shape[1]
            priors = priors @ bumps(length, 18)
            priors /= priors.sum(axis=1, keepdims=True).clip(1e-9)
            floor = _IGNORANCE / length
            posteriors = normalised(self.log_curves(panel, charters))
            terms.append(np.log((posteriors + floor) / (priors + floor)))
        return np.stack(terms)


class Fusion(Protocol):
    def fuse(
        self, hearing: Hearing, mix: tuple[int, ...], charters: Indices, groups: Indices
    ) -> Floats:
        """Log-posteriors of charters that have just this mix of two or more panels."""


@dataclass(frozen=True)
class ProductFusion:
    """The paper's equation 4 again."""

    def fuse(
        self, hearing: Hearing, mix: tuple[int, ...], charters: Indices, groups: Indices
    ) -> Floats:
        return np.sum([hearing.log_curves(panel, charters) for panel in mix], axis=0)


@dataclass(frozen=True, eq=False)
class LearnedFusion:
    """For each mix, weights (folds + 1, panels). Row f has not seen fold f; the last has all."""

    weights: dict[str, Floats]

    @classmethod
    def fit(
        cls, hearing: Hearing, charters: Indices, spans: Indices, groups: Indices
    ) -> "LearnedFusion":
        weights = {}
        for mix in hearing.mixes():
            if len(mix) > 1:
                able = np.flatnonzero(hearing.heard[list(mix)][:, charters].all(axis=0))
                able = np.random.default_rng(0).permutation(able)[:_MOST_LESSONS]
                terms = hearing.terms(mix, charters[able])
                others = (folds_of(groups[able]) != fold for fold in range(FOLDS + 1))
                weights[str(mix)] = np.array([_learn(terms[:, o], spans[able][o]) for o in others])
        return cls(weights)

    def fuse(
        self, hearing: Hearing, mix: tuple[int, ...], charters: Indices, groups: Indices
    ) -> Floats:
        weights = self.weights[str(mix)][folds_of(groups)]
        return np.einsum("cp,pcy->cy", weights, hearing.terms(mix, charters))


def _learn(terms: Floats, spans: Indices) -> Floats:
    from scipy.optimize import minimize

    years = np.arange(terms.shape[2])
    outside = np.where((years >= spans[:, :1]) & (years <= spans[:, 1:]), 0, -1e4)
    usual = np.array([_FIRST_WEIGHT] + [_FURTHER_WEIGHT] * (len(terms) - 1))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = np.tensordot(weights, terms, 1)
        within = scores + outside
        anywhere, inside = normalised(scores), normalised(within)
        # The log of a sum is that of its largest term, less the log of that term's share.
        log_sums = scores.max(axis=1) - np.log(anywhere.max(axis=1))
        misfit = (log_sums - within.max(axis=1) + np.log(inside.max(axis=1))).sum()
        slope = np.tensordot(terms, anywhere - inside, 2)
        stray = (weights - usual) / _LEEWAY
        return misfit + stray @ stray / 2, slope + stray / _LEEWAY

    best = minimize(loss, usual, jac=True, bounds=[(0, 1.5)] * len(terms), tol=1e-5)
    return best.x.astype(np.float32)
