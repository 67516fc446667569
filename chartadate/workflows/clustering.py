"""Dividing the collection's hands into classes, by measured script, letter-forms or both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from chartadate.errors import ChartadateError
from chartadate.features.image.page import IMAGE_VERSION, LONGEST_SIDE
from chartadate.formats.images import read_grey
from chartadate.hands.attributes import Floats, Measured, YesNo
from chartadate.hands.clustering import find_classes, joint_points
from chartadate.hands.layout import flat_map
from chartadate.hands.letterforms import Description, presence_matrix
from chartadate.hands.measures import MEASURES, stokes_measures
from chartadate.hands.script_axes import evidence_shares, script_axes
from chartadate.progress import Progress, silent
from chartadate.store.arrays import Arrays, Shelf, key_of
from chartadate.store.cache import FeatureCache, pack_arrays, unpack_arrays
from chartadate.store.collection import Collection
from chartadate.store.files import image_path
from chartadate.workflows.evidence import PAGES_AT_ONCE, batches
from chartadate.workflows.hand_index import HandIndex
from chartadate.workflows.letterforms import descriptions_of

# Raise it whenever the same features would be divided differently.
CLUSTERING_VERSION = 4
DIVISIONS_KEPT = 12
ALL_ROUND = "All-round likeness"
SCRIPT_MEASURES = (ALL_ROUND, *MEASURES)
MOST_WEIGHT = 5.0
CONVINCING_ODDS = 100


@dataclass(frozen=True)
class Weights:
    """How much each feature counts. Only their ratios matter, and zero leaves a feature out."""

    script: Mapping[str, float] = field(default_factory=lambda: {ALL_ROUND: 1.0})
    letterforms: float = 0.0
    # Letter-forms that count more or less than the rest.
    forms: Mapping[int, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        weights = [*self.script.values(), self.letterforms, *self.forms.values()]
        if not all(0 <= weight <= MOST_WEIGHT for weight in weights):
            raise ChartadateError(f"A weight must be between 0 and {MOST_WEIGHT:g}.")

    @property
    def measures(self) -> dict[str, float]:
        return {name: self.script[name] for name in SCRIPT_MEASURES if self.script.get(name)}


@dataclass(frozen=True, eq=False)
class Division:
    """Charters in classes, which are numbered from 0, the largest first.

    If the script counted, the first rows are those of the index.
    """

    key: str
    arrays: Arrays

    @property
    def ids(self) -> NDArray[np.int64]:
        return self.arrays["ids"]

    @property
    def labels(self) -> NDArray[np.intp]:
        return self.arrays["labels"]

    @property
    def probabilities(self) -> Floats:
        return self.arrays["probabilities"]

    @property
    def doubtful(self) -> bool:
        """Whether a single class would explain the charters nearly as well."""
        return len(self.sizes) > 1 and bool(self.arrays["log_odds"] < np.log(CONVINCING_ODDS))

    def second(self, row: int) -> tuple[int, float]:
        """A charter's next likeliest class, and its probability."""
        return int(self.arrays["seconds"][row]), float(self.arrays["second_probabilities"][row])

    @property
    def points(self) -> Floats:
        return self.arrays["points"]

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.labels)

    def members(self, label: int) -> NDArray[np.intp]:
        """The rows of a class, the most typical first."""
        rows = np.flatnonzero(self.labels == label)
        return rows[np.linalg.norm(self.points[rows] - self.points[rows].mean(0), axis=1).argsort()]

    def form_influence(self, label: int) -> dict[int, float]:
        influence = self.arrays["form_influence"][label]
        return dict(zip(self.arrays["forms"].tolist(), influence.tolist(), strict=True))


def divide(
    collection: Collection, index: HandIndex | None, weights: Weights, progress: Progress = silent
) -> Division | None:
    """The classes of every charter that has any of the weighted features; None if none has."""
    with collection.reading() as db:
        described = descriptions_of(db) if weights.letterforms else {}
    shown = set().union(*(one.present for one in described.values()))
    forms = {form: weights.forms.get(form, 1.0) for form in sorted(shown)}
    forms = {form: weights.letterforms * weight for form, weight in forms.items() if weight}
    index = index if index and index.ids and weights.measures else None
    if not index and not forms:
        return None
    described = described if forms else {}
    key = key_of(
        index and [index.key, weights.measures],
        forms,
        [(one, sorted(d.present), sorted(d.unknown)) for one, d in sorted(described.items())],
    )

    def compute() -> Arrays:
        measures = _measures(collection, index, weights.measures, progress) if index else []
        return _divide(index.ids if index else [], measures, described, forms, progress)

    return Division(key, _shelf(collection, "classes").get(key, compute))


def map_of(collection: Collection, division: Division) -> Floats:
    def compute() -> Arrays:
        return {"places": flat_map(division.points, len(division.sizes))}

    return _shelf(collection, "maps").get(division.key, compute)["places"]


def _shelf(collection: Collection, kind: str) -> Shelf:
    return Shelf(collection, f"hand-{kind}-{IMAGE_VERSION}-{CLUSTERING_VERSION}", DIVISIONS_KEPT)


def _divide(
    measured: Sequence[int],
    measures: Sequence[tuple[Floats, float]],
    described: Mapping[int, Description],
    forms: Mapping[int, float],
    progress: Progress,
) -> Arrays:
    ids = [*measured, *sorted(described.keys() - set(measured))]
    axes = script_axes(measures) if measures else np.zeros((0, 0))
    axes = np.pad(axes, ((0, len(ids) - len(axes)), (0, 0)), constant_values=np.nan)
    script_weight = max((weight for _, weight in measures), default=0.0)
    # Weights all above one would count the evidence twice, and find classes in noise.
    usual = np.mean([script_weight] * axes.shape[1] + [*forms.values()] or [1])
    presence = presence_matrix(described, ids, list(forms))
    letterforms = YesNo(presence, np.array([*forms.values()]) / usual)
    for share in evidence_shares(len(measured)):
        script = Measured(axes, np.full(axes.shape[1], share * script_weight / usual))
        classes = find_classes([script, letterforms], progress=progress)
        if classes.count > 1:
            break
    rows, others = np.arange(len(ids)), classes.memberships.copy()
    others[rows, classes.labels] = 0
    return {
        "ids": np.array(ids),
        "labels": classes.labels,
        "log_odds": np.array(classes.log_odds),
        "probabilities": classes.memberships[rows, classes.labels],
        "seconds": others.argmax(1),
        "second_probabilities": others.max(1),
        "points": joint_points([script, letterforms]).astype(np.float32),
        "forms": np.array(list(forms), np.int64),
        "form_influence": classes.influence[1].astype(np.float32),
    }


def _measures(
    collection: Collection, index: HandIndex, weights: Mapping[str, float], progress: Progress
) -> list[tuple[Floats, float]]:
    values: dict[str, Floats] = {ALL_ROUND: index.coordinates}
    if weights.keys() - {ALL_ROUND}:
        values |= paper_measures(collection, index, progress)
    return [(values[name], weight) for name, weight in weights.items()]


def _paper_cache(collection: Collection) -> FeatureCache:
    return FeatureCache(collection, f"stokes-{IMAGE_VERSION}")


def lacking_paper_measures(collection: Collection, index: HandIndex) -> int:
    images = set(map(index.shown_image, index.ids))
    return len(images) - len(_paper_cache(collection).read(images))


def paper_measures(
    collection: Collection, index: HandIndex, progress: Progress = silent
) -> dict[str, Floats]:
    """The paper's five measures of each charter's first legible page.

    They are square-rooted, so that Euclidean distances behave like the paper's chi-square.
    """

    def measure(image: str) -> bytes:
        found = stokes_measures(read_grey(image_path(collection, image), LONGEST_SIDE)).measures
        return pack_arrays({name: np.sqrt(found[name].ravel(), dtype="f4") for name in MEASURES})

    cache, images = _paper_cache(collection), list(map(index.shown_image, index.ids))
    packed = cache.read(images)
    with Parallel(n_jobs=-1, prefer="threads") as parallel:
        for batch in batches(sorted(set(images) - packed.keys()), PAGES_AT_ONCE):
            progress(len(packed) / len(images), "Taking the five classic measures")
            fresh = dict(zip(batch, parallel(map(delayed(measure), batch)), strict=True))
            cache.write(fresh)
            packed |= fresh
    pages = [unpack_arrays(packed[image]) for image in images]
    return {name: np.array([page[name] for page in pages]) for name in MEASURES}
