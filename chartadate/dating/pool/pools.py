"""Pool the outputs of one kind of evidence into a curve over the years.

A pool's `log_curves` are (1 + experts, charters, years): the pooled curve, then each expert's own.
Its `shares` say how much the pooled curve owes to each expert.
"""

from dataclasses import dataclass

import numpy as np

from chartadate.arrays import Floats, Indices
from chartadate.batches import slices
from chartadate.dating.experts.shard import Outputs
from chartadate.dating.groups import FOLDS, UNSEEN, folds_of
from chartadate.dating.pool.copy_bias import CopyBias
from chartadate.dating.pool.features import (
    NO_EXPERT,
    covariates,
    feature_experts,
    features,
    finest_width,
)
from chartadate.dating.pool.network import Network, TrainingSet, fit_network
from chartadate.dating.timeline import bumps
from chartadate.progress import Progress
from chartadate.threads import in_threads
from chartadate.vectors import softmax

_YEARS_INSIDE = 8
_YEARS_OUTSIDE = 39


@dataclass(frozen=True, eq=False)
class ProductPool:
    """The paper's equation 4: the product of the experts' Gaussians."""

    year_variance: float  # the processes work on the standardised year
    shares: Floats

    @classmethod
    def fit(cls, outputs: Outputs, years: Floats) -> "ProductPool":
        precisions = (1 / outputs["variances"]).mean(axis=0)
        return cls(max(float(years.var()), 1), precisions / precisions.sum())

    def log_curves(self, outputs: Outputs, folds: Indices) -> Floats:
        years = np.arange(outputs["prior"].shape[1], dtype=np.float32)
        gaps = years - outputs["means"].T[:, :, None]
        experts = -0.5 * gaps**2 / (outputs["variances"].T[:, :, None] * self.year_variance)
        return np.concatenate([experts.sum(axis=0, keepdims=True), experts])


@dataclass(frozen=True, eq=False)
class Scaling:
    """Standardises the last axis."""

    centre: Floats
    scale: Floats

    @classmethod
    def of(cls, values: Floats, least_scale: float) -> "Scaling":
        rows = values.reshape(-1, values.shape[-1])
        rows = rows[:: 1 + len(rows) // 20_000]
        return cls(rows.mean(axis=0), np.maximum(rows.std(axis=0), least_scale))

    def __call__(self, values: Floats) -> Floats:
        values -= self.centre
        values /= self.scale
        return values


@dataclass(frozen=True, eq=False)
class LearnedPool:
    """A weighted product of features. Network f has learned from every fold but f."""

    bias: CopyBias
    finest: float
    feature_scaling: Scaling
    covariate_scaling: Scaling
    networks: list[Network]
    shares: Floats

    @classmethod
    def fit(
        cls, outputs: Outputs, spans: Indices, groups: Indices, bias: CopyBias, progress: Progress
    ) -> "LearnedPool":
        """Learn from held-out outputs of charters whose dates are `spans`."""
        finest = finest_width(spans[np.unique(groups, return_index=True)[1]])
        inside = _YEARS_INSIDE if np.ptp(spans, axis=1).any() else 1

        def prepare(rows: slice) -> tuple[Floats, Floats, Floats]:
            some = bias.removed(outputs[rows])
            years, log_widths = _sample_years(some, spans[rows], inside, rows.start)
            return (
                np.moveaxis(features(some, finest, years), 0, -1).copy(),
                covariates(some),
                log_widths,
            )

        parts = in_threads(prepare, slices(len(outputs), 256))
        sampled, around, log_widths = (np.concatenate(part) for part in zip(*parts, strict=True))
        feature_scaling, covariate_scaling = Scaling.of(sampled, 0.01), Scaling.of(around, 0.05)
        samples = TrainingSet(
            feature_scaling(sampled), _bounded(covariate_scaling(around)), log_widths, inside
        )
        owners = feature_experts(outputs, finest)
        experts = range(outputs["means"].shape[1])
        sees = np.array([owners >= NO_EXPERT, *(np.isin(owners, [e, NO_EXPERT]) for e in experts)])

        def fit_without(fold: int) -> Network:
            rows = np.flatnonzero(folds_of(groups) != fold)
            rows = rows if len(rows) else np.arange(len(groups))
            return fit_network(samples, rows, sees, len(np.unique(groups[rows])), fold)

        networks = in_threads(fit_without, range(FOLDS), progress, "Weighing the experts")
        shares = np.sum([_importance(network, samples, owners) for network in networks], axis=0)
        return cls(
            bias, finest, feature_scaling, covariate_scaling, networks, shares / shares.sum()
        )

    def log_curves(self, outputs: Outputs, folds: Indices) -> Floats:
        curves = np.zeros((len(self.shares) + 1, *outputs["prior"].shape), np.float32)
        for fold in np.unique(folds):
            networks = self.networks if fold == UNSEEN else [self.networks[fold]]
            members = np.flatnonzero(folds == fold)
            for batch in slices(len(members), 32):
                some = self.bias.removed(outputs[members[batch]])
                found = features(some, self.finest)
                self.feature_scaling(np.moveaxis(found, 0, -1))
                around = _bounded(self.covariate_scaling(covariates(some)))
                scores = sum(network.scores(found, around) for network in networks)
                curves[:, members[batch]] = scores / len(networks)
        return curves


Pool = ProductPool | LearnedPool


def _bounded(standardised: Floats) -> Floats:
    """Keep covariates within what was seen, and add the constant."""
    return np.pad(standardised.clip(-3.5, 3.5), ((0, 0), (0, 1)), constant_values=1)


def _sample_years(
    outputs: Outputs, spans: Indices, inside: int, seed: int
) -> tuple[Indices, Floats]:
    """Years within each date, then others, mostly plausible ones, and the log of how many years
    each stands for. Summing over these estimates the sum over the timeline, ten times faster."""
    length = outputs["prior"].shape[1]
    low, high = spans[:, :1], spans[:, 1:]
    within = low + ((np.arange(inside) + 0.5) / inside * (high - low + 1)).astype(np.intp)
    curves = outputs["curves"][:, 0].astype(np.float32)
    chances = np.full(curves.shape, 0.3 / length)
    for width in (2, 18):
        peaks = np.maximum(curves @ bumps(length, width), 1e-6) ** 2
        chances += 0.35 * peaks / peaks.sum(axis=1, keepdims=True)
    chances[(np.arange(length) >= low) & (np.arange(length) <= high)] = 1e-12
    chances /= chances.sum(axis=1, keepdims=True)
    offsets = np.random.default_rng(seed).random((len(spans), 1))
    levels = (np.arange(_YEARS_OUTSIDE) + offsets) / _YEARS_OUTSIDE
    beyond = (chances.cumsum(axis=1)[:, None, :-1] < levels[:, :, None]).sum(axis=2)
    widths = [
        np.broadcast_to((high - low + 1) / inside, within.shape),
        1 / (_YEARS_OUTSIDE * np.take_along_axis(chances, beyond, axis=1)),
    ]
    return np.hstack([within, beyond]), np.log(np.hstack(widths)).astype(np.float32)


def _importance(network: Network, samples: TrainingSet, owners: Indices) -> Floats:
    """How far the pooled curve moves when each expert falls silent."""
    found, around = np.moveaxis(samples.features[:100], -1, 0), samples.covariates[:100]

    def pooled(applies: np.ndarray) -> Floats:
        scores = network.scores(found * applies[:, None, None], around)
        return softmax(scores[0] + samples.log_widths[:100])

    full = pooled(np.ones(len(owners), bool))
    moves = [np.abs(pooled(owners != expert) - full).sum() for expert in range(owners.max() + 1)]
    return np.array(moves) + 1e-9
