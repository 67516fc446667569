"""Clusters of hands, by measured script, letter-forms or both, and what marks each out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from chartadate.arrays import Floats, Indices
from chartadate.errors import ChartadateError
from chartadate.hands.attributes import Continuous, YesNo
from chartadate.hands.letterforms import Description, Letterform, presence_matrix, tally
from chartadate.hands.measures import MEASURES
from chartadate.hands.mixture import fit_mixture, joint_points
from chartadate.progress import Progress
from chartadate.vectors import principal_components

MOST_AXES = 80
PAGES_IN_FULL = 8
LATER_PAGES_WORTH = 0.4
LARGE_COLLECTION = 50
ALL_ROUND = "All-round likeness"
SCRIPT_MEASURES = (ALL_ROUND, *MEASURES)
MOST_WEIGHT = 5.0
CONVINCING_ODDS = 100
# Below this a feature hardly differs from the collection's, in nats.
LEAST_INFLUENCE = 0.02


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


@dataclass(frozen=True)
class Driver:
    feature: str
    influence: float  # how far the cluster departs from the collection in it, in nats
    here: float  # the cluster's mean, or for a letter-form its share of hands
    elsewhere: float
    is_share: bool


@dataclass(frozen=True, eq=False)
class Clustering:
    """Charters in clusters, which are numbered from 0, the largest first.

    If the script counted, the first rows are those of the index.
    """

    key: str  # names what it was made from
    ids: Indices
    labels: Indices
    probabilities: Floats
    seconds: Indices  # each charter's next likeliest cluster
    second_probabilities: Floats
    log_odds: float  # against a single cluster
    points: Floats
    forms: list[int]
    form_influence: Floats  # (clusters, forms)

    @property
    def doubtful(self) -> bool:
        """Whether a single cluster would explain the charters nearly as well."""
        return len(self.sizes) > 1 and bool(self.log_odds < np.log(CONVINCING_ODDS))

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels)

    def second(self, row: int) -> tuple[int, float]:
        return int(self.seconds[row]), float(self.second_probabilities[row])

    def members(self, label: int) -> Indices:
        """The rows of a cluster, the most typical first."""
        rows = np.flatnonzero(self.labels == label)
        return rows[np.linalg.norm(self.points[rows] - self.points[rows].mean(0), axis=1).argsort()]

    def drivers(
        self,
        label: int,
        traits: Mapping[str, Floats],
        described: Mapping[int, Description],
        vocabulary: Mapping[int, Letterform],
    ) -> list[Driver]:
        """The cluster's most telling letter-forms and traits of script, the most telling first."""
        members = set(self.ids[self.labels == label].tolist())
        here, elsewhere = (
            tally((described[key] for key in keys), self.forms)
            for keys in (described.keys() & members, described.keys() - members)
        )
        found = [
            Driver(str(vocabulary[form]), strength, inside, outside, True)
            for form, strength in zip(self.forms, self.form_influence[label], strict=True)
            if (inside := here[form].share) is not None
            and (outside := elsewhere[form].share) is not None
        ]
        # The axes that the clusters were found on have no names, so readable traits stand for them.
        values = np.array([*traits.values()], ndmin=2)
        own = self.labels[: values.shape[1]] == label
        if own.any() and not own.all():
            measured = Continuous(values.T)
            influence = measured.influence(measured.fit(self.labels[: len(own)]))[label]
            found += [
                Driver(name, strength, float(row[own].mean()), float(row[~own].mean()), False)
                for name, row, strength in zip(traits, values, influence, strict=True)
            ]
        telling = (one for one in found if one.influence >= LEAST_INFLUENCE)
        return sorted(telling, key=lambda one: -one.influence)


def find_clusters(
    key: str,
    measured: Sequence[int],
    measures: Sequence[tuple[Floats, float]],
    described: Mapping[int, Description],
    forms: Mapping[int, float],
    progress: Progress,
) -> Clustering:
    """Each of the `measures` has a row for each of the `measured` charters, and a weight."""
    ids = [*measured, *sorted(described.keys() - set(measured))]
    axes = script_axes(measures) if measures else np.zeros((0, 0))
    axes = np.pad(axes, ((0, len(ids) - len(axes)), (0, 0)), constant_values=np.nan)
    script_weight = max((weight for _, weight in measures), default=0.0)
    # Weights all above one would count the evidence twice, and find clusters in noise.
    usual = np.mean([script_weight] * axes.shape[1] + [*forms.values()] or [1])
    presence = presence_matrix(described, ids, list(forms))
    letterforms = YesNo(presence, np.array([*forms.values()]) / usual)
    for share in evidence_shares(len(measured)):
        script = Continuous(axes, np.full(axes.shape[1], share * script_weight / usual))
        mixture = fit_mixture([script, letterforms], progress=progress)
        if mixture.count > 1:
            break
    own = np.arange(mixture.count) == mixture.labels[:, None]
    others, points = mixture.memberships * ~own, joint_points([script, letterforms]).astype("f4")
    ranked = mixture.labels, mixture.memberships[own], others.argmax(1), others.max(1)
    influence = mixture.influence[1].astype("f4")
    return Clustering(key, np.array(ids), *ranked, mixture.log_odds, points, list(forms), influence)


def script_axes(measures: Iterable[tuple[Floats, float]]) -> Floats:
    """The main axes of (hands, numbers) measures, each counting by its weight whatever its size.

    The clusters treat features as independent. Hundreds of bins that rise and fall together
    would each count as fresh evidence, and split every hand in the collection.
    """
    scaled = [
        values * np.sqrt(weight / max(values.var(0).sum(), 1e-12)) for values, weight in measures
    ]
    hands = len(scaled[0])
    return principal_components(
        np.hstack(scaled), min(round(2 * hands**0.5), hands // 2, MOST_AXES)
    )


def evidence_shares(hands: int) -> list[float]:
    """How much of its likelihood a page counts for: each in turn, until clusters are found.

    Pages written in one stint or photographed together are more alike than a scribe's pages are
    in general. At full weight, every such run would earn a cluster of its own. But where no scribe
    recurs in a large collection, it takes the full weight to find its broad kinds of script.
    """
    full = min(hands, PAGES_IN_FULL)
    tempered = (full + LATER_PAGES_WORTH * (hands - full)) / max(hands, 1)
    return [tempered, 1.0] if hands >= LARGE_COLLECTION else [tempered]
