"""Held-out errors against the number of charters learned from (the paper's figure 7)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from chartadate.dates.distribution import quantile_indices
from chartadate.dating.batches import in_threads
from chartadate.dating.experts import Dated
from chartadate.dating.familiarity import ALWAYS, NEVER
from chartadate.dating.model import Model
from chartadate.dating.panels import Panel
from chartadate.dating.readers import offers
from chartadate.dating.records import IMAGE, LANGUAGE, Evidence, LearningPoint, Predictions
from chartadate.dating.routing import Lookalikes, OneCircle
from chartadate.dating.timeline import Indices
from chartadate.progress import Progress

_PROBES = 300
_SMALLEST, _LARGEST, _MOST_SIZES = 12, 3000, 4
_FEWEST_GROUPS = 4


def learning_curve(
    model: Model,
    evidences: Sequence[Evidence],
    trains: Indices,
    dated: Dated,
    predictions: Predictions,
    progress: Progress,
) -> list[LearningPoint]:
    """Solve the experts again on nested samples, and date the same held-out charters each time.

    Kernels and fusion weights stay as they are, which is what makes this cheap.
    """
    random = np.random.default_rng(0)
    order, probes = random.permutation(len(dated)), random.permutation(len(dated))[:_PROBES]
    asked = [evidences[row] for row in trains[probes]]
    halves = (len(dated) >> times for times in range(1, 20))
    sizes = sorted([size for size in halves if _SMALLEST <= size <= _LARGEST][:_MOST_SIZES])

    def points_at(size: int) -> list[LearningPoint]:
        sample = order[:size]
        known = [evidences[row] for row in trains[sample]]
        panels = [_relearned(panel, known, dated[sample]) for panel in model.panels]
        found = replace(model, panels=panels).predict_held_out(asked, dated.groups[probes, None])
        return list(_points(size, found, slice(None), dated.spans[probes]))

    smaller = in_threads(points_at, sizes, progress, "Drawing the learning curve")
    whole = _points(len(dated), predictions, trains[probes], dated.spans[probes])
    return list(chain(*smaller, whole))


def _relearned(panel: Panel, evidences: Sequence[Evidence], dated: Dated) -> Panel:
    rows = [row for row, evidence in enumerate(evidences) if offers(evidence, panel.kind)]
    experts = panel.experts
    if len(np.unique(dated.groups[rows])) < _FEWEST_GROUPS:
        return replace(panel, trust=NEVER)
    if isinstance(experts.router, Lookalikes):
        experts = replace(experts, router=OneCircle(), circles=experts.circles[:1])
    inputs = experts.reader.read([evidences[row] for row in rows])
    circles = []
    for circle in experts.circles:
        spaces = {name: space.holding(inputs[name]) for name, space in circle.spaces.items()}
        circles.append(replace(circle, dated=dated[rows], spaces=spaces).fit(inputs)[0])
    return replace(panel, experts=replace(experts, circles=circles), trust=ALWAYS)


def _points(size: int, found: Predictions, rows: Any, spans: Indices) -> Iterator[LearningPoint]:
    kinds = {kind: found.curves[kind] for kind in (LANGUAGE, IMAGE) if kind in found.curves}
    for name, all_curves in (kinds | {"All": found.posterior}).items():
        curves = all_curves[rows]
        heard = curves.any(axis=1)
        if heard.any():
            estimates = quantile_indices(curves[heard], (0.5,))[:, 0]
            errors = np.abs(estimates - spans[heard].mean(axis=1))
            deciles = np.percentile(errors, range(10, 100, 10)).tolist()
            yield LearningPoint(size, name, float(np.mean(errors**2)), tuple(deciles))
