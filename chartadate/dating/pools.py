"""Pool the opinions of one kind of evidence into a curve over the years."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from chartadate.dating.batches import batches, in_threads
from chartadate.dating.clues import NOBODY, circumstances, clue_sources, clues, finest_width
from chartadate.dating.experts import Opinions
from chartadate.dating.groups import FOLDS, UNSEEN, folds_of
from chartadate.dating.network import Lessons, Network, learn, sharpened
from chartadate.dating.timeline import Floats, Indices, bumps, normalised
from chartadate.progress import Progress

_YEARS_INSIDE = 8
_YEARS_OUTSIDE = 39


class Pool(Protocol):
    def log_curves(self, opinions: Opinions, folds: Indices) -> Floats:
        """(1 + experts, charters, years): the pooled curve, then each expert's own."""

    @property
    def shares(self) -> Floats:
        """How much the pooled curve owes to each expert."""


@dataclass(frozen=True, eq=False)
class ProductPool:
    """The paper's equation 4: the product of the experts' Gaussians."""

    year_variance: float  # the processes work on the standardised year
    shares: Floats

    @classmethod
    def fit(cls, opinions: Opinions, years: Floats) -> "ProductPool":
        precisions = (1 / opinions["variances"]).mean(axis=0)
        return cls(max(float(years.var()), 1), precisions / precisions.sum())

    def log_curves(self, opinions: Opinions, folds: Indices) -> Floats:
        years = np.arange(opinions["prior"].shape[1], dtype=np.float32)
        gaps = years - opinions["means"].T[:, :, None]
        experts = -0.5 * gaps**2 / (opinions["variances"].T[:, :, None] * self.year_variance)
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
    """A weighted product of clues. Network f has learned from every fold but f."""

    finest: float
    clue_scaling: Scaling
    circumstance_scaling: Scaling
    networks: list[Network]
    shares: Floats

    @classmethod
    def fit(
        cls, opinions: Opinions, spans: Indices, groups: Indices, progress: Progress
    ) -> "LearnedPool":
        """Learn from held-out opinions of charters whose dates are `spans`."""
        finest = finest_width(spans[np.unique(groups, return_index=True)[1]])
        inside = _YEARS_INSIDE if np.ptp(spans, axis=1).any() else 1

        def prepare(rows: slice) -> tuple[Floats, Floats, Floats]:
            some = opinions[rows]
            years, log_widths = _sample_years(some, spans[rows], inside, rows.start)
            return (
                np.moveaxis(clues(some, finest, years), 0, -1).copy(),
                circumstances(some),
                log_widths,
            )

        parts = in_threads(prepare, batches(len(opinions), 256))
        sampled, around, log_widths = (np.concatenate(part) for part in zip(*parts, strict=True))
        clue_scaling, circumstance_scaling = Scaling.of(sampled, 0.01), Scaling.of(around, 0.05)
        lessons = Lessons(
            clue_scaling(sampled), _bounded(circumstance_scaling(around)), log_widths, inside
        )
        owners, freedom = clue_sources(opinions, finest)
        experts = range(opinions["votes"].shape[1])
        heard = [np.ones_like(owners), *(np.isin(owners, [e, NOBODY]) for e in experts)]
        freedoms = (np.array(heard) * freedom).astype(np.float32)

        def learn_without(fold: int) -> Network:
            rows = np.flatnonzero(folds_of(groups) != fold)
            rows = rows if len(rows) else np.arange(len(groups))
            return learn(lessons, rows, freedoms, len(np.unique(groups[rows])), fold)

        networks = in_threads(learn_without, range(FOLDS), progress, "Weighing the experts")
        networks = sharpened(networks, lessons, folds_of(groups))
        shares = np.sum([_reliance(network, lessons, owners) for network in networks], axis=0)
        return cls(finest, clue_scaling, circumstance_scaling, networks, shares / shares.sum())

    def log_curves(self, opinions: Opinions, folds: Indices) -> Floats:
        curves = np.zeros((len(self.shares) + 1, *opinions["prior"].shape), np.float32)
        for fold in np.unique(folds):
            networks = self.networks if fold == UNSEEN else [self.networks[fold]]
            members = np.flatnonzero(folds == fold)
            for batch in batches(len(members), 32):
                some = opinions[members[batch]]
                found = clues(some, self.finest)
                self.clue_scaling(np.moveaxis(found, 0, -1))
                around = _bounded(self.circumstance_scaling(circumstances(some)))
                scores = sum(network.scores(found, around) for network in networks)
                curves[:, members[batch]] = scores / len(networks)
        return curves


def _bounded(standardised: Floats) -> Floats:
    """Keep circumstances within what was seen, and add the constant."""
    return np.pad(standardised.clip(-3.5, 3.5), ((0, 0), (0, 1)), constant_values=1)


def _sample_years(
    opinions: Opinions, spans: Indices, inside: int, seed: int
) -> tuple[Indices, Floats]:
    """Years within each date, then others, mostly plausible ones, and the log of how many years
    each stands for. Summing over these estimates the sum over the timeline, ten times faster."""
    length = opinions["prior"].shape[1]
    low, high = spans[:, :1], spans[:, 1:]
    within = low + ((np.arange(inside) + 0.5) / inside * (high - low + 1)).astype(np.intp)
    curves = opinions["curves"][:, 0].astype(np.float32)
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


def _reliance(network: Network, lessons: Lessons, owners: Indices) -> Floats:
    """How far the pooled curve moves when each expert falls silent."""
    found, around = np.moveaxis(lessons.clues[:100], -1, 0), lessons.circumstances[:100]

    def pooled(heard: np.ndarray) -> Floats:
        scores = network.scores(found * heard[:, None, None], around)
        return normalised(scores[0] + lessons.log_widths[:100])

    full = pooled(np.ones(len(owners), bool))
    moves = [np.abs(pooled(owners != expert) - full).sum() for expert in range(owners.max() + 1)]
    return np.array(moves) + 1e-9
