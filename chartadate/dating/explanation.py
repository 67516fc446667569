"""Why a model gives the date that it does."""

import numpy as np

from chartadate.dating.model import Model
from chartadate.dating.readers import offers
from chartadate.dating.records import LANGUAGE, Evidence
from chartadate.dating.timeline import Floats
from chartadate.features.records import PlainText

# A long text is probed a phrase at a time, so that it takes no longer than this many words.
_MOST_PROBES = 200
_MOST_WORDS_READ = 100_000


def word_pulls(model: Model, evidence: Evidence, leave_out: int | None = None) -> Floats:
    """For each word, by how many years the processes would date the text earlier without it."""
    words, panel = evidence.text.split(), model.panel(LANGUAGE)
    if panel is None or len(words) < 2:
        return np.zeros(len(words), np.float32)
    probes = int(np.clip(_MOST_WORDS_READ // len(words), 8, _MOST_PROBES))
    phrases = np.array_split(np.arange(len(words)), min(probes, len(words)))
    without = [" ".join(words[: phrase[0]] + words[phrase[-1] + 1 :]) for phrase in phrases]
    groups, reader = model.groups.of(leave_out), panel.experts.reader
    circle = panel.experts.circle_for(reader.read([evidence]), groups)
    inputs = reader.read([evidence, *(Evidence(PlainText(text)) for text in without)])
    held_out = circle.dated.held_out(groups)
    by_space = circle.distances(inputs, np.repeat(held_out, len(phrases) + 1, axis=0))
    years = circle.dated.middles - circle.dated.middles[~held_out[0]].mean()
    estimates = np.mean(
        [
            solver.kernel(expert.distances(by_space)) @ solver.coefficients(years, held_out[0])
            for expert in circle.experts
            if (solver := expert.solver)
        ],
        axis=0,
    )
    sizes = [len(phrase) for phrase in phrases]
    return np.repeat((estimates[0] - estimates[1:]) / sizes, sizes).astype(np.float32)


def similar(
    model: Model, evidence: Evidence, kind: str, count: int, leave_out: int | None = None
) -> list[tuple[int, float]]:
    """The keys of the most similar dated charters, with 1 for the same and 0 for the unrelated."""
    panel = model.panel(kind)
    if panel is None or not offers(evidence, kind):
        return []
    groups, inputs = model.groups.of(leave_out), panel.experts.reader.read([evidence])
    circle = panel.experts.circle_for(inputs, groups)
    held_out = circle.dated.held_out(groups)
    by_space = circle.distances(inputs, held_out)
    allowed = np.flatnonzero(~held_out[0])
    each = [expert.distances(by_space)[0, allowed] for expert in circle.experts]
    distances = np.mean([d / max(d.mean(), 1e-9) for d in each], axis=0)
    return [
        (int(circle.dated.keys[allowed[row]]), max(0.0, 1 - float(distances[row])))
        for row in np.argsort(distances)[:count]
    ]
