"""Train the default recipe's panels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartadate.dating.batches import batches, in_threads
from chartadate.dating.experts import BATCH, Circle, Dated, Expert, Inputs, Opinions, take
from chartadate.dating.familiarity import Trust, appraise
from chartadate.dating.hyperparameters import fit_kernel
from chartadate.dating.panels import Experts, Panel
from chartadate.dating.pools import LearnedPool
from chartadate.dating.readers import (
    OUTLINES,
    TEXT_EXPERTS,
    WORD_FORMS,
    WORDING,
    LetterformReader,
    Reader,
    ScriptReader,
    TextReader,
    space_of,
)
from chartadate.dating.records import IMAGE, LANGUAGE, Evidence
from chartadate.dating.routing import Lookalikes, OneCircle, Router
from chartadate.dating.spaces import Space
from chartadate.dating.timeline import Indices, Timeline, bumps, spread
from chartadate.features.image.encoders import ScriptEncoder
from chartadate.features.records import PlainText
from chartadate.progress import Progress, stage

# One process takes this many charters. More are divided among circles of the smaller size.
LARGEST_EXACT = 15_000
CIRCLE_SIZE = 6_000
# Up to here every expert has a process of its own; beyond, only the one that blends them all.
_LARGEST_SEPARATE = 2_500
_MOST_LESSONS = 20_000
_KERNEL_SAMPLE = 250
_NARROWING = {LANGUAGE: 0.2, IMAGE: 1.0}
_USAGE = (WORD_FORMS, WORDING)
_BLENDS = {LANGUAGE: "Whole text", IMAGE: "Whole script"}


def fit_panel(
    kind: str,
    evidences: Sequence[Evidence],
    undated: Sequence[Evidence],
    dated: Dated,
    timeline: Timeline,
    progress: Progress,
) -> tuple[Panel, Opinions]:
    """A panel for dated charters' evidence, and its held-out opinions of them."""
    progress(0, "Reading the evidence")
    reader = _reader(kind, [*evidences, *undated])
    experts, opinions = _fit_experts(
        kind, reader, evidences, dated, timeline.length, stage(progress, 0, 0.7)
    )
    rows = np.random.default_rng(0).permutation(len(dated))[:_MOST_LESSONS]
    lessons = opinions[rows]
    if kind == LANGUAGE:
        torn, fragments = _fragments(evidences)
        more = experts.consult(fragments, dated.groups[torn, None], stage(progress, 0.7, 0.8))
        lessons, rows = np.concatenate([lessons, more], dtype=more.dtype), np.append(rows, torn)
    pool = LearnedPool.fit(lessons, dated.spans[rows], dated.groups[rows], stage(progress, 0.8, 1))
    return Panel(experts, pool, Trust.fit(kind, opinions), len(dated)), opinions


def _reader(kind: str, evidences: Sequence[Evidence]) -> Reader:
    if kind == LANGUAGE:
        return TextReader()
    if kind == IMAGE:
        return ScriptReader(ScriptEncoder.fit([evidence.pages for evidence in evidences]))
    return LetterformReader.fit(evidences)


def _fit_experts(
    kind: str,
    reader: Reader,
    evidences: Sequence[Evidence],
    dated: Dated,
    length: int,
    progress: Progress,
) -> tuple[Experts, Opinions]:
    inputs = reader.read(evidences)
    router: Router = OneCircle()
    memberships = [np.arange(len(dated))]
    if len(dated) > LARGEST_EXACT:
        router, memberships = Lookalikes.fit(inputs, CIRCLE_SIZE)
    routes = router.route(inputs, dated.groups)
    experts = Experts(kind, reader, router, [])
    heard = np.zeros(len(dated), bool)
    for number, members in enumerate(memberships):
        theirs = take(inputs, members)
        spaces = _spaces(theirs)
        if number == 0:
            plan = _plan(kind, spaces, theirs, dated[members], length)
        part = stage(progress, number / len(memberships), (number + 1) / len(memberships))
        circle, own = Circle(dated[members], length, spaces, plan).fit(theirs, part)
        _appraise_all(own, kind, [evidences[row] for row in members.tolist()], circle)
        experts.circles.append(circle)
        if number == 0:
            opinions = experts.blank_opinions(len(dated))
        at_home = routes[members] == number
        opinions[members[at_home]], heard[members[at_home]] = own[at_home], True
    strays = np.flatnonzero(~heard)
    opinions[strays] = experts.consult(
        [evidences[r] for r in strays.tolist()], dated.groups[strays, None]
    )
    return experts, opinions


def _spaces(inputs: Inputs) -> dict[str, Space]:
    spaces = in_threads(lambda name: space_of(name, inputs[name]), list(inputs))
    return dict(zip(inputs, spaces, strict=True))


def _appraise_all(own: Opinions, kind: str, evidences: Sequence[Evidence], circle: Circle) -> None:
    groups = circle.dated.groups[:, None]
    in_threads(
        lambda rows: appraise(own[rows], kind, evidences[rows], circle, groups[rows]),
        batches(len(own), BATCH),
    )


def _plan(
    kind: str, spaces: dict[str, Space], inputs: Inputs, dated: Dated, length: int
) -> list[Expert]:
    """The experts, unsolved, with a kernel fitted on one charter from each of some groups."""
    spaces = {name: space for name, space in spaces.items() if name != OUTLINES}
    # Groups are numbered at random, so the first ones are a fair sample.
    sample = np.unique(dated.groups, return_index=True)[1][:_KERNEL_SAMPLE]
    held_out = dated.held_out(dated.groups[sample, None])
    distances = {n: s.distances(inputs[n][sample], held_out)[:, sample] for n, s in spaces.items()}
    scales = {name: 1 / max(float(d.mean()), 1e-3) for name, d in distances.items()}
    shares = {n: TEXT_EXPERTS[n][1] if kind == LANGUAGE else 1 / len(spaces) for n in spaces}
    blend = {name: shares[name] * scales[name] for name in spaces}
    blended = Expert(kind, blend, None).distances(distances)
    kernel = fit_kernel(blended, _targets(dated.spans[sample], length))
    if len(spaces) == 1:
        return [Expert(next(iter(spaces)), blend, kernel)]
    # The blend sees the slow drift of a language; narrower kernels add its local detail.
    narrow = replace(kernel, reach=kernel.reach * _NARROWING[kind])
    own_kernel = narrow if len(dated) <= _LARGEST_SEPARATE else None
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
