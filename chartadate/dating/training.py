"""Train a model, and date every charter without the help of its own date."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chartadate.dating import default_recipe, paper_recipe
from chartadate.dating.experts import Dated
from chartadate.dating.fusion import Fusion, Hearing, LearnedFusion, ProductFusion
from chartadate.dating.groups import Groups
from chartadate.dating.learning_curve import learning_curve
from chartadate.dating.model import Model
from chartadate.dating.panels import Panel, Verdicts
from chartadate.dating.readers import LETTERFORMS, offers
from chartadate.dating.recipes import PAPER, RECIPES
from chartadate.dating.records import IMAGE, LANGUAGE, Example, LearningPoint, Predictions
from chartadate.dating.timeline import Indices, Timeline
from chartadate.errors import ChartadateError
from chartadate.progress import Progress, silent, stage

# How many independent dated charters a kind of evidence needs.
FEWEST = {LANGUAGE: 10, IMAGE: 10, LETTERFORMS: 25}


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model
    predictions: Predictions  # row for row with the examples
    trained_keys: list[int]
    learning_curve: list[LearningPoint]
    weights: dict[str, float]  # each expert's share


def train(
    examples: Sequence[Example], recipe: str = "default", progress: Progress = silent
) -> Trained:
    if recipe not in RECIPES:
        raise ChartadateError(f"There is no recipe '{recipe}'. Choose {' or '.join(RECIPES)}.")
    progress(0, "Looking for duplicates")
    as_paper = RECIPES[recipe] is PAPER
    evidences = [example.evidence for example in examples]
    kinds = [LANGUAGE, IMAGE] if as_paper else list(FEWEST)
    having = {kind: np.flatnonzero([offers(e, kind) for e in evidences]) for kind in kinds}
    trains = _choose(examples, having, RECIPES[recipe].most_charters)
    groups = Groups.find(examples, _same_pages(examples), trains)
    teachers = _teachers(having, trains, groups)
    trains = np.unique(np.concatenate(list(teachers.values())))

    dates = [date for row in trains if (date := examples[row].date)]
    timeline = Timeline.around(dates)
    dated = Dated(groups.keys[trains], groups.numbers[trains], timeline.spans(dates))
    held_out = groups.numbers[:, None]
    fit_panel = paper_recipe.fit_panel if as_paper else default_recipe.fit_panel

    def hear(kind: str, progress: Progress) -> tuple[Panel, Verdicts]:
        rows, taught = having[kind], np.isin(having[kind], teachers[kind])
        own, others = ([evidences[row] for row in rows[part]] for part in (taught, ~taught))
        theirs = dated[np.isin(trains, teachers[kind])]
        fitted = 0.9 * len(own) / (len(own) + 0.4 * len(others))
        panel, opinions = fit_panel(kind, own, others, theirs, timeline, stage(progress, 0, fitted))
        if others:
            opinions, of_own = panel.experts.blank_opinions(len(rows)), opinions
            opinions[taught] = of_own
            consulting = stage(progress, fitted, 0.9)
            opinions[~taught] = panel.experts.consult(others, held_out[rows[~taught]], consulting)
        return panel, panel.judge(opinions, held_out[rows], stage(progress, 0.9, 1))

    work = np.cumsum([0, *map(len, teachers.values())])
    steps = pairwise((0.03 + 0.9 * work / work[-1]).tolist())
    heard = [hear(kind, stage(progress, *ends)) for kind, ends in zip(teachers, steps, strict=True)]
    panels = [panel for panel, _ in heard]
    places = np.full((len(panels), len(examples)), -1)
    for place, kind in zip(places, teachers, strict=True):
        place[having[kind]] = range(len(having[kind]))
    hearing = Hearing([verdicts for _, verdicts in heard], places)
    fusion: Fusion = (
        ProductFusion()
        if as_paper
        else LearnedFusion.fit(hearing, trains, dated.spans, dated.groups)
    )
    model = Model(recipe, timeline, groups, panels, fusion)
    predictions = model.conclude(evidences, held_out, hearing)
    curve = learning_curve(model, evidences, trains, dated, predictions, stage(progress, 0.93, 1))
    return Trained(model, predictions, dated.keys.tolist(), curve, _weights(model, hearing))


def _choose(examples: Sequence[Example], having: dict[str, Indices], most: int | None) -> Indices:
    """The dated examples that have evidence, or a seeded sample of them."""
    able = np.unique(np.concatenate(list(having.values())))
    dated = able[[examples[row].date is not None for row in able]]
    if most is None:
        return dated
    # Scarce evidence goes first, or a sample of mostly texts might hold too few images.
    shuffled = np.random.default_rng(0).permutation(dated)
    scarce = [shuffled[np.isin(shuffled, rows)][: most // 8] for rows in having.values()]
    return np.sort(list(dict.fromkeys(np.concatenate([*scarce, shuffled])))[:most]).astype(np.intp)


def _same_pages(examples: Sequence[Example]) -> list[tuple[int, int]]:
    owners = [row for row, example in enumerate(examples) for _ in example.evidence.pages]
    if not owners:
        return []
    from chartadate.features.image.duplicates import duplicate_pairs

    pages = [page for example in examples for page in example.evidence.pages]
    return [(owners[one], owners[other]) for one, other in duplicate_pairs(pages)]


def _teachers(having: dict[str, Indices], trains: Indices, groups: Groups) -> dict[str, Indices]:
    """The examples that each kind of evidence learns from, the most numerous kind first."""
    teachers = {kind: np.intersect1d(rows, trains) for kind, rows in having.items()}
    counts = {kind: len(np.unique(groups.numbers[rows])) for kind, rows in teachers.items()}
    enough = [kind for kind in teachers if counts[kind] >= FEWEST[kind]]
    if not enough:
        raise ChartadateError(
            f"Too few dated charters to learn from: {counts[LANGUAGE]} with a text and "
            f"{counts[IMAGE]} with a legible image, and training needs {FEWEST[LANGUAGE]} of "
            "either. Copies and forgeries do not count, and duplicates or charters of one group "
            "count once."
        )
    return {kind: teachers[kind] for kind in sorted(enough, key=lambda kind: -len(teachers[kind]))}


def _weights(model: Model, hearing: Hearing) -> dict[str, float]:
    """Within a panel, the pool's shares; between panels, by how narrow their curves are."""
    sharpness = np.array(
        [1 / np.median(np.exp(v.log_curves[:2000].clip(-20)).sum(axis=1)) for v in hearing.verdicts]
    )
    return {
        name: float(share * part)
        for panel, part in zip(model.panels, sharpness / sharpness.sum(), strict=True)
        for name, share in zip(panel.experts.names, panel.pool.shares, strict=True)
    }
