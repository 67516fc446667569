"""Train the panels of Wahlberg, Mårtensson and Brun (2016), the reference recipe."""

from collections.abc import Sequence

import numpy as np

from chartadate.dating.batches import in_threads
from chartadate.dating.experts import Circle, Dated, Expert, Opinions
from chartadate.dating.familiarity import ALWAYS
from chartadate.dating.frequencies import FrequencyReader
from chartadate.dating.hyperparameters import fit_ard_kernel
from chartadate.dating.panels import Experts, Panel
from chartadate.dating.pools import ProductPool
from chartadate.dating.readers import PageReader, Reader
from chartadate.dating.records import LANGUAGE, Evidence
from chartadate.dating.routing import OtherHalf
from chartadate.dating.solver import Kernel
from chartadate.dating.spaces import Space, VectorSpace
from chartadate.dating.timeline import Floats, Timeline
from chartadate.features.image.encoders import CodebookEncoder
from chartadate.progress import Progress, stage

# Features are learned without dates, from the training set filled up with other charters.
_TEXTS_FOR_FEATURES = 1500
_IMAGES_FOR_FEATURES = 1000


def fit_panel(
    kind: str,
    evidences: Sequence[Evidence],
    undated: Sequence[Evidence],
    dated: Dated,
    timeline: Timeline,
    progress: Progress,
) -> tuple[Panel, Opinions]:
    """A panel for dated charters' evidence, and its held-out opinions of them.

    A thousand lengthscales can learn the training dates by heart. So each half of the training
    set is dated with lengthscales fitted to the other half, and only new charters with all.
    """
    progress(0, "Learning the features")
    others = [undated[row] for row in np.random.default_rng(0).permutation(len(undated))]
    reader = _reader(kind, [*evidences, *others], timeline)
    inputs = reader.read(evidences)
    router = OtherHalf()
    routes = router.route(inputs, dated.groups)

    def fit(task: tuple[int, str]) -> tuple[Kernel, Floats]:
        teachers = routes != task[0]
        teachers |= not teachers.any()
        return fit_ard_kernel(inputs[task[1]][teachers], dated.middles[teachers], seed=task[0])

    tasks = [(number, name) for number in range(3) for name in inputs]
    results = in_threads(fit, tasks, stage(progress, 0.1, 0.95), "Fitting the kernels")
    fitted = dict(zip(tasks, results, strict=True))
    circles = []
    for number in range(3):
        spaces: dict[str, Space] = {
            name: VectorSpace.of(inputs[name], fitted[number, name][1]) for name in inputs
        }
        plan = [Expert(name, {name: 1.0}, fitted[number, name][0]) for name in inputs]
        circles.append(Circle(dated, timeline.length, spaces, plan).fit(inputs)[0])
    experts = Experts(kind, reader, router, circles)
    opinions = experts.consult(evidences, dated.groups[:, None])
    return Panel(experts, ProductPool.fit(opinions, dated.middles), ALWAYS, len(dated)), opinions


def _reader(kind: str, evidences: Sequence[Evidence], timeline: Timeline) -> Reader:
    if kind == LANGUAGE:
        return FrequencyReader.fit([e.text for e in evidences[:_TEXTS_FOR_FEATURES]], timeline)
    return PageReader(CodebookEncoder.fit([e.pages for e in evidences[:_IMAGES_FOR_FEATURES]]))
