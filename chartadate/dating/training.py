"""Train a model, and date every charter without the help of its own date."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chartadate.arrays import Indices
from chartadate.dates.dated_span import DatedSpan
from chartadate.dates.distribution import YearDistribution
from chartadate.dating import default_recipe, paper_recipe
from chartadate.dating.ensemble import Ensemble, Pooled
from chartadate.dating.evaluation import LearningPoint
from chartadate.dating.evidence import IMAGE, LANGUAGE, LETTERFORMS, Example, Recipe, has_evidence
from chartadate.dating.experts.shard import Targets
from chartadate.dating.fusion import Fusion, LearnedFusion, ProductFusion, Stack
from chartadate.dating.groups import Groups
from chartadate.dating.learning_curve import learning_curve
from chartadate.dating.model import Model
from chartadate.dating.predictions import Predictions
from chartadate.dating.timeline import Timeline, spread
from chartadate.errors import ChartadateError
from chartadate.progress import Progress, silent, stage

# How many independent dated charters a kind of evidence needs.
FEWEST = {LANGUAGE: 10, IMAGE: 10, LETTERFORMS: 25}
LEAST_SPAN = 10


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model
    predictions: Predictions  # row for row with the examples
    trained_keys: list[int]
    learning_curve: list[LearningPoint]
    weights: dict[str, float]  # each expert's share
    spans: dict[str, DatedSpan]  # by kind of evidence, in the ensembles' order


def train(
    examples: Sequence[Example], recipe: str = Recipe.DEFAULT, progress: Progress = silent
) -> Trained:
    if recipe not in list(Recipe):
        raise ChartadateError(f"There is no recipe '{recipe}'. Choose {' or '.join(Recipe)}.")
    progress(0, "Looking for duplicates")
    as_paper = recipe == Recipe.PAPER
    evidences = [example.evidence for example in examples]
    kinds = [LANGUAGE, IMAGE] if as_paper else list(FEWEST)
    having = {kind: np.flatnonzero([has_evidence(e, kind) for e in evidences]) for kind in kinds}
    trains = _choose(examples, having, paper_recipe.MOST_CHARTERS if as_paper else None)
    groups = Groups.find(examples, trains)
    training_rows = _training_rows(examples, having, trains, groups)
    trains = np.unique(np.concatenate(list(training_rows.values())))

    dates = [date for row in trains if (date := examples[row].date)]
    timeline = Timeline.around(dates)
    targets = Targets(groups.keys[trains], groups.numbers[trains], timeline.spans(dates))
    held_out = groups.numbers[:, None]
    fit_ensemble = paper_recipe.fit_ensemble if as_paper else default_recipe.fit_ensemble

    def fit_kind(kind: str, progress: Progress) -> tuple[Ensemble, Pooled]:
        rows, in_training = having[kind], np.isin(having[kind], training_rows[kind])
        own, others = (
            [evidences[row] for row in rows[part]] for part in (in_training, ~in_training)
        )
        theirs = targets[np.isin(trains, training_rows[kind])]
        fitted = 0.9 * len(own) / (len(own) + 0.4 * len(others))
        ensemble, outputs = fit_ensemble(
            kind, own, others, theirs, timeline, stage(progress, 0, fitted)
        )
        if others:
            outputs, of_own = ensemble.experts.empty_outputs(len(rows)), outputs
            outputs[in_training] = of_own
            consulting = stage(progress, fitted, 0.9)
            outputs[~in_training] = ensemble.experts.predict(
                others, held_out[rows[~in_training]], consulting
            )
        return ensemble, ensemble.pool_outputs(outputs, held_out[rows], stage(progress, 0.9, 1))

    work = np.cumsum([0, *map(len, training_rows.values())])
    steps = pairwise((0.03 + 0.9 * work / work[-1]).tolist())
    applies = [
        fit_kind(kind, stage(progress, *ends))
        for kind, ends in zip(training_rows, steps, strict=True)
    ]
    ensembles = [ensemble for ensemble, _ in applies]
    places = np.full((len(ensembles), len(examples)), -1)
    for place, kind in zip(places, training_rows, strict=True):
        place[having[kind]] = range(len(having[kind]))
    stack = Stack([pooled for _, pooled in applies], places)
    fusion: Fusion = (
        ProductFusion()
        if as_paper
        else LearnedFusion.fit(stack, trains, targets.spans, targets.groups)
    )
    model = Model(recipe, timeline, groups, ensembles, fusion)
    predictions = model.fuse(evidences, held_out, stack)
    curve = learning_curve(model, evidences, trains, targets, predictions, stage(progress, 0.93, 1))
    spans = {
        kind: _dated_span(targets[np.isin(trains, rows)], timeline)
        for kind, rows in training_rows.items()
    }
    return Trained(model, predictions, targets.keys.tolist(), curve, _weights(model, stack), spans)


def _dated_span(targets: Targets, timeline: Timeline) -> DatedSpan:
    """A group counts once. Open dates do not say where a period ends, and count only if all are."""
    closed = (targets.spans[:, 0] > 0) & (targets.spans[:, 1] < timeline.length - 1)
    targets = targets[closed] if closed.any() else targets
    _, group, sizes = np.unique(targets.groups, return_inverse=True, return_counts=True)
    [mass] = spread((1 / sizes[group]).astype(np.float32)[None], targets.spans, timeline.length)
    dates = YearDistribution.from_weights(timeline.first_year, mass * (mass > 1e-6))
    return DatedSpan.of(dates, len(sizes))


def _choose(examples: Sequence[Example], having: dict[str, Indices], most: int | None) -> Indices:
    """The dated examples that have evidence, or a seeded sample of them."""
    able = np.unique(np.concatenate(list(having.values())))
    targets = able[[examples[row].date is not None for row in able]]
    if most is None:
        return targets
    # Scarce evidence goes first, or a sample of mostly texts might hold too few images.
    shuffled = np.random.default_rng(0).permutation(targets)
    scarce = [shuffled[np.isin(shuffled, rows)][: most // 8] for rows in having.values()]
    return np.sort(list(dict.fromkeys(np.concatenate([*scarce, shuffled])))[:most]).astype(np.intp)


def _training_rows(
    examples: Sequence[Example], having: dict[str, Indices], trains: Indices, groups: Groups
) -> dict[str, Indices]:
    """The examples that each kind of evidence learns from, the most numerous kind first."""
    training_rows = {kind: np.intersect1d(rows, trains) for kind, rows in having.items()}
    counts = {kind: len(np.unique(groups.numbers[rows])) for kind, rows in training_rows.items()}
    enough = [kind for kind in training_rows if counts[kind] >= FEWEST[kind]]
    if not enough:
        raise ChartadateError(
            f"Too few dated charters to learn from: {counts[LANGUAGE]} with a text and "
            f"{counts[IMAGE]} with a legible image, and training needs {FEWEST[LANGUAGE]} of "
            "either. Copies and forgeries do not count, and duplicates or charters of one group "
            "count once."
        )
    varied = [k for k in enough if _dates_vary([examples[row] for row in training_rows[k]])]
    if not varied:
        raise ChartadateError(
            "The dated charters' dates barely vary, so a model would give every charter the same "
            "date and only seem to be right. Add dated charters from other years: without the "
            f"earliest and the latest tenth, their dates must span {LEAST_SPAN} years or more."
        )
    return {
        kind: training_rows[kind]
        for kind in sorted(varied, key=lambda kind: -len(training_rows[kind]))
    }


def _dates_vary(examples: Sequence[Example]) -> bool:
    ends = [(e.date.low, e.date.high) for e in examples if e.date]
    early, late = np.percentile(np.nanmean(np.array(ends, float), axis=1), [10, 90])
    return bool(late - early >= LEAST_SPAN)


def _weights(model: Model, stack: Stack) -> dict[str, float]:
    """Within an ensemble, the pool's shares; between ensembles, by how narrow their curves are."""
    sharpness = np.array(
        [1 / np.median(np.exp(v.log_curves[:2000].clip(-20)).sum(axis=1)) for v in stack.pooled]
    )
    return {
        name: float(share * part)
        for ensemble, part in zip(model.ensembles, sharpness / sharpness.sum(), strict=True)
        for name, share in zip(ensemble.experts.names, ensemble.pool.shares, strict=True)
    }
