"""Bayesian clusters of hands, in the manner of AutoClass: the data choose how many there are.

The search cuts Ward's tree at many heights, lets each hand move to the cluster that predicts it
best, and keeps the most probable partition. It then grows the tree again from the features that
proved telling.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from scipy.special import gammaln, logsumexp, softmax

from chartadate.arrays import Floats, Indices
from chartadate.hands.attributes import Attributes, Fit
from chartadate.progress import Progress, silent
from chartadate.vectors import principal_components

TREE_HANDS = 3000  # the tree is grown on a sample of this size
MOST_MEMBERSHIPS = 10_000_000  # hands times clusters
TREE_AXES = (12, 96, 30, 6)  # in each round
MOVES = 12


@dataclass(frozen=True, eq=False)
class Mixture:
    """The most probable partition that was found. Cluster 0 is the largest."""

    labels: Indices  # (hands,)
    memberships: Floats  # (hands, clusters); rows sum to one
    influence: list[Floats]  # for each set of attributes, (clusters, features)
    log_odds: float  # against a single cluster

    @property
    def count(self) -> int:
        return int(self.memberships.shape[1])


@dataclass(frozen=True, eq=False)
class _Partition:
    labels: Indices
    fits: list[Fit]
    concentration: float
    score: float

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels[self.labels >= 0])


def fit_mixture(
    attributes: Sequence[Attributes], seed: int = 0, progress: Progress = silent
) -> Mixture:
    """Divide one or more hands, each a row in every set of attributes."""
    random = np.random.default_rng(seed)
    hands = len(attributes[0].known)
    best = single = _partition(attributes, np.zeros(hands, np.intp))
    if hands > 2 and any(one.weights.any() for one in attributes):
        for done, axes in enumerate(TREE_AXES):
            progress(done / len(TREE_AXES), "Looking for clusters of hands")
            count = len(best.sizes)
            counts = (2, hands) if done < 2 else (count // 2, 2 * count + 4)
            found = _best_cut(attributes, _points(attributes, best, axes), counts, random)
            if found.score > best.score + 1e-6:
                best = found
            elif done >= 2:
                break
    by_size = np.argsort(np.argsort(-best.sizes, kind="stable"))
    best = _partition(attributes, by_size[best.labels])
    return Mixture(
        best.labels,
        softmax(_affinities(attributes, best)[:, :-1], axis=1),
        [one.influence(fit)[:-1] for one, fit in zip(attributes, best.fits, strict=True)],
        best.score - single.score,
    )


def joint_points(attributes: Sequence[Attributes], axes: int = 50) -> Floats:
    """The hands in one space, for a map or a tree."""
    columns = [one.scaled * np.sqrt(one.weights) for one in attributes]
    return principal_components(np.hstack(columns), axes)


def _partition(attributes: Sequence[Attributes], labels: Indices) -> _Partition:
    """Score a partition: the evidence for it, and its prior under a Dirichlet process."""
    placed = labels >= 0
    labels = labels.copy()
    _, labels[placed], sizes = np.unique(labels[placed], return_inverse=True, return_counts=True)
    fits = [one.fit(labels) for one in attributes]
    # Capped, or every hand in a cluster of its own would be as probable as all in one.
    concentrations = np.geomspace(0.1, len(labels) / 3, 30)
    priors = (
        (len(sizes) - 0.5) * np.log(concentrations)
        + gammaln(concentrations)
        - gammaln(concentrations + sizes.sum())
    )
    score = sum(fit.evidence for fit in fits) + logsumexp(priors) + gammaln(sizes).sum()
    concentration = concentrations[priors.argmax()]
    return _Partition(labels, fits, concentration, score if placed.all() else -np.inf)


def _affinities(attributes: Sequence[Attributes], partition: _Partition) -> Floats:
    """(hands, clusters + 1) log probabilities, given all other hands. The last cluster is new."""
    labels, sizes = partition.labels, partition.sizes
    result = np.tile(np.log([*sizes, partition.concentration], dtype=np.float32), (len(labels), 1))
    placed = np.flatnonzero(labels >= 0)
    others = sizes[labels[placed]] - 1
    result[placed, labels[placed]] = np.log(np.where(others, others, partition.concentration))
    result[placed[others == 0], -1] = -np.inf
    for one, fit in zip(attributes, partition.fits, strict=True):
        result += one.log_likelihood(fit, labels)
    return result


def _settle(
    attributes: Sequence[Attributes], labels: Indices, random: np.random.Generator
) -> _Partition:
    """Move hands to the clusters that predict them best, and return the best partition met."""
    best = partition = _partition(attributes, labels)
    failures = 0
    for _ in range(MOVES):
        labels, count = partition.labels, len(partition.sizes)
        wanted = _affinities(attributes, partition)[:, : _most_clusters(len(labels))].argmax(1)
        if (wanted == labels).all():
            break
        # If all moved at once, two hands could swap clusters for ever.
        moving = (labels < 0) | (random.random(len(labels)) < 0.8)
        founders = np.flatnonzero(moving & (wanted == count))
        wanted[founders] += np.arange(len(founders)) % max(_most_clusters(len(labels)) - count, 1)
        partition = _partition(attributes, np.where(moving, wanted, labels))
        failures = 0 if partition.score > best.score + 1e-3 * len(labels) else failures + 1
        best = max(best, partition, key=lambda one: one.score)
        if failures == 2:
            break
    return best


def _most_clusters(hands: int) -> int:
    return max(MOST_MEMBERSHIPS // hands, 20)


def _points(attributes: Sequence[Attributes], best: _Partition, axes: int) -> Floats:
    """The hands in a space for the tree: at first the main axes, later the telling features."""
    learnt = len(best.sizes) > 1
    columns = [
        one.scaled * np.sqrt(one.weights * (fit.contrast if learnt else 1))
        for one, fit in zip(attributes, best.fits, strict=True)
    ]
    return principal_components(np.hstack(columns), axes)


def _best_cut(
    attributes: Sequence[Attributes],
    points: Floats,
    counts: tuple[int, int],
    random: np.random.Generator,
) -> _Partition:
    """Try numbers of clusters that rise in coarse steps, then close in on the best."""
    hands = len(points)
    sample = np.sort(random.permutation(hands)[:TREE_HANDS])
    tree = linkage(pdist(points[sample]), "ward")
    tried: dict[int, _Partition] = {}

    def score(count: int) -> float:
        if count not in tried:
            labels = np.full(hands, -1, np.intp)
            labels[sample] = fcluster(tree, count, "maxclust")
            tried[count] = _settle(attributes, labels, random)
        return tried[count].score

    most = max(min(counts[1], len(sample) * 3 // 4, _most_clusters(hands)), 2)
    least = min(max(counts[0], 2), most)
    steps = np.geomspace(least, most, int(np.log2(most / least)) + 3)
    count = max(sorted({round(one) for one in steps}), key=score)
    for ratio in (1.4, 1.2, 1.1, 1.03):
        step = max(round(count * (ratio - 1)), 1)
        count = max((count, max(count - step, 2), min(count + step, most)), key=score)
    return tried[count]
