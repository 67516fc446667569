"""Held-out errors against the number of charters learned from (the paper's figure 7)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from chartadate.arrays import Indices
from chartadate.dates.distribution import quantile_indices
from chartadate.dating.ensemble import Ensemble
from chartadate.dating.evaluation import LearningPoint
from chartadate.dating.evidence import IMAGE, LANGUAGE, Evidence, rows_with
from chartadate.dating.experts.routing import NearestCentre, OneShard
from chartadate.dating.experts.shard import Targets
from chartadate.dating.model import Model
from chartadate.dating.novelty import Limits
from chartadate.dating.predictions import Predictions
from chartadate.progress import Progress
from chartadate.threads import in_threads

_PROBES = 300
_SMALLEST, _LARGEST, _MOST_SIZES = 12, 3000, 4
_FEWEST_GROUPS = 4


def learning_curve(
    model: Model,
    evidences: Sequence[Evidence],
    trains: Indices,
    targets: Targets,
    predictions: Predictions,
    progress: Progress,
) -> list[LearningPoint]:
    """Solve the experts again on nested samples, and date the same held-out charters each time.

    Kernels and fusion weights stay as they are, which is what makes this cheap.
    """
    random = np.random.default_rng(0)
    order, probes = random.permutation(len(targets)), random.permutation(len(targets))[:_PROBES]
    asked = [evidences[row] for row in trains[probes]]
    halves = (len(targets) >> times for times in range(1, 20))
    sizes = sorted([size for size in halves if _SMALLEST <= size <= _LARGEST][:_MOST_SIZES])

    def points_at(size: int) -> list[LearningPoint]:
        sample = order[:size]
        known = [evidences[row] for row in trains[sample]]
        ensembles = [_refitted(ensemble, known, targets[sample]) for ensemble in model.ensembles]
        found = replace(model, ensembles=ensembles).predict(asked, targets.groups[probes, None])
        return list(_points(size, found, slice(None), targets.spans[probes]))

    smaller = in_threads(points_at, sizes, progress, "Drawing the learning curve")
    whole = _points(len(targets), predictions, trains[probes], targets.spans[probes])
    return list(chain(*smaller, whole))


def _refitted(ensemble: Ensemble, evidences: Sequence[Evidence], targets: Targets) -> Ensemble:
    rows = rows_with(evidences, ensemble.kind)
    experts = ensemble.experts
    if len(np.unique(targets.groups[rows])) < _FEWEST_GROUPS:
        return replace(ensemble, limits=Limits(alien=-1e9))
    if isinstance(experts.router, NearestCentre):
        experts = replace(experts, router=OneShard(), shards=experts.shards[:1])
    inputs = experts.vectorizer.transform([evidences[row] for row in rows])
    shards = []
    for shard in experts.shards:
        spaces = {name: space.holding(inputs[name]) for name, space in shard.spaces.items()}
        shards.append(replace(shard, targets=targets[rows], spaces=spaces).fit(inputs)[0])
    return replace(ensemble, experts=replace(experts, shards=shards), limits=Limits())


def _points(size: int, found: Predictions, rows: Any, spans: Indices) -> Iterator[LearningPoint]:
    kinds = {kind: found.curves[kind] for kind in (LANGUAGE, IMAGE) if kind in found.curves}
    for name, all_curves in (kinds | {"All": found.posterior}).items():
        curves = all_curves[rows]
        applies = curves.any(axis=1)
        if applies.any():
            estimates = quantile_indices(curves[applies], (0.5,))[:, 0]
            errors = np.abs(estimates - spans[applies].mean(axis=1))
            deciles = np.percentile(errors, range(10, 100, 10)).tolist()
            yield LearningPoint(size, name, float(np.mean(errors**2)), tuple(deciles))
