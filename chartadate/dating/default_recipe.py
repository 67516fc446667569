"""Train the default recipe's ensembles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartadate.arrays import Indices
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
from chartadate.dating.novelty import Tempering, measure_novelty
from chartadate.dating.pool.pools import LearnedPool
from chartadate.dating.timeline import Timeline, bumps, spread
from chartadate.image.encoders import ScriptEncoder
from chartadate.progress import Progress, stage
from chartadate.text.plain import PlainText
from chartadate.threads import in_threads

# One process takes this many charters. More are divided among shards of the smaller size.
LARGEST_EXACT = 15_000
SHARD_SIZE = 6_000
# Up to here every expert has a process of its own; beyond, only the one that blends them all.
_LARGEST_SEPARATE = 2_500
_MOST_SAMPLES = 20_000
_KERNEL_SAMPLE = 250
_NARROWING = {LANGUAGE: 0.2, IMAGE: 1.0}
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
    samples = outputs[rows]
    if kind == LANGUAGE:
        torn, fragments = _fragments(evidences)
        more = experts.predict(fragments, targets.groups[torn, None], stage(progress, 0.7, 0.8))
        samples, rows = np.concatenate([samples, more], dtype=more.dtype), np.append(rows, torn)
    pool = LearnedPool.fit(
        samples, targets.spans[rows], targets.groups[rows], stage(progress, 0.8, 1)
    )
    return Ensemble(experts, pool, Tempering.fit(kind, outputs)), outputs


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
    for number, members in enumerate(memberships):
        theirs = take(inputs, members)
        spaces = _spaces(theirs)
        if number == 0:
            plan = _plan(kind, spaces, theirs, targets[members], length)
        part = stage(progress, number / len(memberships), (number + 1) / len(memberships))
        shard, own = Shard(targets[members], length, spaces, plan).fit(theirs, part)
        _measure_novelty(own, kind, [evidences[row] for row in members.tolist()], shard)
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


def _measure_novelty(own: Outputs, kind: str, evidences: Sequence[Evidence], shard: Shard) -> None:
    groups = shard.targets.groups[:, None]

    def measure(rows: slice) -> None:
        measure_novelty(own[rows], kind, evidences[rows], shard, groups[rows])

    in_threads(measure, slices(len(own), BATCH))


def _plan(
    kind: str, spaces: dict[str, Space], inputs: Inputs, targets: Targets, length: int
) -> list[Expert]:
    """The experts, unsolved, with a kernel fitted on one charter from each of some groups."""
    spaces = {name: space for name, space in spaces.items() if name != vectorizers.OUTLINES}
    # Groups are numbered at random, so the first ones are a fair sample.
    sample = np.unique(targets.groups, return_index=True)[1][:_KERNEL_SAMPLE]
    held_out = targets.held_out(targets.groups[sample, None])
    distances = {n: s.distances(inputs[n][sample], held_out)[:, sample] for n, s in spaces.items()}
    scales = {name: 1 / max(float(d.mean()), 1e-3) for name, d in distances.items()}
    shares = {
        n: vectorizers.TEXT_EXPERTS[n][1] if kind == LANGUAGE else 1 / len(spaces) for n in spaces
    }
    blend = {name: shares[name] * scales[name] for name in spaces}
    blended = Expert(kind, blend, None).distances(distances)
    kernel = fit_kernel(blended, _targets(targets.spans[sample], length))
    if len(spaces) == 1:
        return [Expert(next(iter(spaces)), blend, kernel)]
    # The blend sees the slow drift of a language; narrower kernels add its local detail.
    narrow = replace(kernel, squared_length_scale=kernel.squared_length_scale * _NARROWING[kind])
    own_kernel = narrow if len(targets) <= _LARGEST_SEPARATE else None
    parts = [
        Expert(name, {name: scale}, own_kernel, counts_usage=name in _USAGE and not own_kernel)
        for name, scale in scales.items()
    ]
    return [Expert(_BLENDS[kind], blend, kernel), *parts]


def _targets(spans: Indices, length: int) -> np.ndarray:
    """A few broad bumps on the timeline stand in for all that the processes will regress."""
    dates = spread(np.eye(len(spans), dtype=np.float32), spans, length)
    width = max(float(spans.mean(axis=1).std()) / 3, 1)
    centres = np.quantile(spans.mean(axis=1), np.linspace(0.1, 0.9, 5)).astype(np.intp)
    return dates @ bumps(length, width)[:, centres]


def _fragments(evidences: Sequence[Evidence]) -> tuple[Indices, list[Evidence]]:
    """Torn pieces of some dated texts, from which the pool learns how little a few lines tell."""
    random = np.random.default_rng(0)
    count = len(evidences)
    torn = random.permutation(count)[: np.clip(count // 3, 80, 800)]
    fragments = []
    for row in torn:
        words = evidences[row].text.split()
        size = int(np.exp(random.uniform(np.log(4), np.log(80))))
        start = random.integers(max(1, len(words) - size)) * random.integers(2)
        fragments.append(Evidence(PlainText(" ".join(words[start : start + size]))))
    return torn, fragments
