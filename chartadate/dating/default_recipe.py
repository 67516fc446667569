"""Train the default recipe's ensembles."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from chartadate.arrays import Floats, Indices
from chartadate.batches import slices
from chartadate.dating.ensemble import Ensemble, ShardedExperts
from chartadate.dating.evidence import IMAGE, LANGUAGE, Evidence
from chartadate.dating.experts import vectorizers
from chartadate.dating.experts.hyperparameters import fit_kernel
from chartadate.dating.experts.routing import NearestCentre, OneShard, Router
from chartadate.dating.experts.shard import BATCH, Expert, Inputs, Outputs, Shard, Targets, take
from chartadate.dating.experts.spaces import Space
from chartadate.dating.experts.vectorizers import (
    LetterformVectorizer,
    PageVectorizer,
    TextVectorizer,
    Vectorizer,
)
from chartadate.dating.novelty import Limits, measure_novelty
from chartadate.dating.pool.copy_bias import CopyBias
from chartadate.dating.pool.pools import LearnedPool
from chartadate.dating.timeline import Timeline, bumps, spread
from chartadate.image.encoders import ScriptEncoder
from chartadate.progress import Progress, stage
from chartadate.text.damage import badly_copied, torn
from chartadate.threads import in_threads

# One process takes this many charters. More are divided among shards of the smaller size.
LARGEST_EXACT = 15_000
SHARD_SIZE = 6_000
# Up to here every expert learns from all charters; beyond, all but the blend from a sample.
_LARGEST_SEPARATE, _SAMPLE = 2_500, 1_500
_MOST_SAMPLES = 20_000
_KERNEL_SAMPLE = 250
_BLEND_LEEWAY = 0.2
_DAMAGED = (240, 2000)  # the fewest and the most
_USAGE = (vectorizers.WORD_FORMS, vectorizers.WORDING)
_BLENDS = {LANGUAGE: "Whole text", IMAGE: "Whole script"}


def fit_ensemble(
    kind: str,
    evidences: Sequence[Evidence],
    undated: Sequence[Evidence],
    targets: Targets,
    timeline: Timeline,
    progress: Progress,
) -> tuple[Ensemble, Outputs]:
    """An ensemble for dated charters' evidence, and its held-out outputs of them."""
    progress(0, "Reading the evidence")
    vectorizer = _vectorizer(kind, [*evidences, *undated])
    experts, outputs = _fit_experts(
        kind, vectorizer, evidences, targets, timeline.length, stage(progress, 0, 0.7)
    )
    rows = np.random.default_rng(0).permutation(len(targets))[:_MOST_SAMPLES]
    samples, bias = outputs[rows], CopyBias()
    if kind == LANGUAGE:
        copied, copies = _damaged(evidences)
        more = experts.predict(copies, targets.groups[copied, None], stage(progress, 0.7, 0.8))
        bias = CopyBias.fit(outputs, copied, more)
        samples, rows = np.concatenate([samples, more], dtype=more.dtype), np.append(rows, copied)
    pool = LearnedPool.fit(
        samples, targets.spans[rows], targets.groups[rows], bias, stage(progress, 0.8, 1)
    )
    return Ensemble(experts, pool, Limits.fit(kind, outputs)), outputs


def _vectorizer(kind: str, evidences: Sequence[Evidence]) -> Vectorizer:
    if kind == LANGUAGE:
        return TextVectorizer()
    if kind == IMAGE:
        return PageVectorizer(ScriptEncoder.fit([evidence.pages for evidence in evidences]))
    return LetterformVectorizer.fit(evidences)


def _fit_experts(
    kind: str,
    vectorizer: Vectorizer,
    evidences: Sequence[Evidence],
    targets: Targets,
    length: int,
    progress: Progress,
) -> tuple[ShardedExperts, Outputs]:
    inputs = vectorizer.transform(evidences)
    router: Router = OneShard()
    memberships = [np.arange(len(targets))]
    if len(targets) > LARGEST_EXACT:
        router, memberships = NearestCentre.fit(inputs, SHARD_SIZE)
    routes = router.route(inputs, targets.groups)
    experts = ShardedExperts(kind, vectorizer, router, [])
    applies = np.zeros(len(targets), bool)
    for number, rows in enumerate(memberships):
        # Groups are numbered at random, so that a shard's first rows are a fair sample.
        members = rows[np.argsort(targets.groups[rows], kind="stable")]
        theirs = take(inputs, members)
        spaces = _spaces(theirs)
        if number == 0:
            plan = _plan(kind, spaces, theirs, targets[members], length)
        part = stage(progress, number / len(memberships), (number + 1) / len(memberships))
        shard, own = Shard(targets[members], length, spaces, plan).fit(theirs, part)
        _measure_novelty(own, [evidences[row] for row in members.tolist()], theirs, shard)
        experts.shards.append(shard)
        if number == 0:
            outputs = experts.empty_outputs(len(targets))
        at_home = routes[members] == number
        outputs[members[at_home]], applies[members[at_home]] = own[at_home], True
    unrouted = np.flatnonzero(~applies)
    outputs[unrouted] = experts.predict(
        [evidences[r] for r in unrouted.tolist()], targets.groups[unrouted, None]
    )
    return experts, outputs


def _spaces(inputs: Inputs) -> dict[str, Space]:
    spaces = in_threads(lambda name: vectorizers.space_of(name, inputs[name]), list(inputs))
    return dict(zip(inputs, spaces, strict=True))


def _measure_novelty(
    own: Outputs, evidences: Sequence[Evidence], inputs: Inputs, shard: Shard
) -> None:
    groups = shard.targets.groups[:, None]

    def measure(rows: slice) -> None:
        measure_novelty(own[rows], evidences[rows], take(inputs, rows), shard, groups[rows])

    in_threads(measure, slices(len(own), BATCH))


def _plan(
    kind: str, spaces: dict[str, Space], inputs: Inputs, targets: Targets, length: int
) -> list[Expert]:
    """The experts, unsolved, with kernels fitted on one charter from each of some groups.

    The blend's kernel is fitted to whole periods, and follows the slow drift. Names and formulae
    can tell single years, so a text's parts are fitted to those, and come out narrow.
    """
    sample = np.unique(targets.groups, return_index=True)[1][:_KERNEL_SAMPLE]
    held_out, spans = targets.held_out(targets.groups[sample, None]), targets.spans[sample]
    distances = {
        name: space.distances(inputs[name][sample], held_out)[:, sample]
        for name, space in spaces.items()
        if name != vectorizers.OUTLINES
    }
    years, middles = (
        spread(np.eye(len(sample), dtype=np.float32), spans, length),
        spans.mean(axis=1),
    )
    centres = np.quantile(middles, np.linspace(0.1, 0.9, 5)).astype(np.intp)
    periods = years @ bumps(length, max(float(middles.std()) / 3, 1))[:, centres]

    def fitted(name: str, blended: list[str], regressed: Floats, leeway: float) -> Expert:
        kernel, weights = fit_kernel(np.array([distances[s] for s in blended]), regressed, leeway)
        return Expert(name, dict(zip(blended, weights.tolist(), strict=True)), kernel)

    whole = fitted(_BLENDS.get(kind, kind), list(distances), periods, _BLEND_LEEWAY)
    if len(distances) == 1:
        return [whole]
    detail = (years[:, years.any(axis=0)], 1) if kind == LANGUAGE else (periods, _BLEND_LEEWAY)
    parts = [fitted(name, [name], *detail) for name in distances]
    if len(targets) > _LARGEST_SEPARATE:
        parts = [replace(p, most_charters=_SAMPLE, counts_usage=p.name in _USAGE) for p in parts]
    return [whole, *parts]


def _damaged(evidences: Sequence[Evidence]) -> tuple[Indices, list[Evidence]]:
    """Pieces and bad copies of some dated texts, from which the pool learns what those can tell."""
    random = np.random.default_rng(0)
    rows = np.resize(random.permutation(len(evidences)), np.clip(len(evidences), *_DAMAGED))
    styles = 2 * [[torn]] + 3 * [[badly_copied]] + [[torn, badly_copied]]
    damaged = []
    for row, style in zip(rows, cycle(styles)):
        text = evidences[row].text
        for damage in style:
            text = damage(text, random) or text
        damaged.append(Evidence(text))
    return rows, damaged
