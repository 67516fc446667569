"""Train the ensembles of Wahlberg, Mårtensson and Brun (2016), the reference recipe."""

from collections.abc import Sequence

import numpy as np

from chartadate.arrays import Floats
from chartadate.dating.ensemble import Ensemble, ShardedExperts
from chartadate.dating.evidence import LANGUAGE, Evidence
from chartadate.dating.experts.frequencies import FrequencyVectorizer
from chartadate.dating.experts.hyperparameters import fit_ard_kernel
from chartadate.dating.experts.routing import CrossFitting
from chartadate.dating.experts.shard import Expert, Outputs, Shard, Targets
from chartadate.dating.experts.solver import Kernel
from chartadate.dating.experts.spaces import Space, VectorSpace
from chartadate.dating.experts.vectorizers import PageVectorizer, Vectorizer
from chartadate.dating.novelty import Limits
from chartadate.dating.pool.pools import ProductPool
from chartadate.dating.timeline import Timeline
from chartadate.image.encoders import CodebookEncoder
from chartadate.progress import Progress, stage
from chartadate.threads import in_threads

MOST_CHARTERS = 800
# Features are learned without dates, from the training set filled up with other charters.
_TEXTS_FOR_FEATURES = 1500
_IMAGES_FOR_FEATURES = 1000


def fit_ensemble(
    kind: str,
    evidences: Sequence[Evidence],
    undated: Sequence[Evidence],
    targets: Targets,
    timeline: Timeline,
    progress: Progress,
) -> tuple[Ensemble, Outputs]:
    """An ensemble for dated charters' evidence, and its held-out outputs of them.

    A thousand lengthscales can learn the training dates by heart. So each half of the training
    set is dated with lengthscales fitted to the other half, and only new charters with all.
    """
    progress(0, "Learning the features")
    others = [undated[row] for row in np.random.default_rng(0).permutation(len(undated))]
    vectorizer = _vectorizer(kind, [*evidences, *others], timeline)
    inputs = vectorizer.transform(evidences)
    router = CrossFitting()
    routes = router.route(inputs, targets.groups)

    def fit(task: tuple[int, str]) -> tuple[Kernel, Floats]:
        training_rows = routes != task[0]
        training_rows |= not training_rows.any()
        return fit_ard_kernel(
            inputs[task[1]][training_rows], targets.middles[training_rows], seed=task[0]
        )

    tasks = [(number, name) for number in range(3) for name in inputs]
    results = in_threads(fit, tasks, stage(progress, 0.1, 0.95), "Fitting the kernels")
    fitted = dict(zip(tasks, results, strict=True))
    shards = []
    for number in range(3):
        spaces: dict[str, Space] = {
            name: VectorSpace.of(inputs[name], fitted[number, name][1]) for name in inputs
        }
        plan = [Expert(name, {name: 1.0}, fitted[number, name][0]) for name in inputs]
        shards.append(Shard(targets, timeline.length, spaces, plan).fit(inputs)[0])
    experts = ShardedExperts(kind, vectorizer, router, shards)
    outputs = experts.predict(evidences, targets.groups[:, None])
    return Ensemble(experts, ProductPool.fit(outputs, targets.middles), Limits()), outputs


def _vectorizer(kind: str, evidences: Sequence[Evidence], timeline: Timeline) -> Vectorizer:
    if kind == LANGUAGE:
        return FrequencyVectorizer.fit([e.text for e in evidences[:_TEXTS_FOR_FEATURES]], timeline)
    return PageVectorizer(CodebookEncoder.fit([e.pages for e in evidences[:_IMAGES_FOR_FEATURES]]))
