"""Hands as points: their main axes, a flat map, and a tree."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import pdist

from chartadate.arrays import Floats
from chartadate.vectors import principal_components

PLAIN_MAP_CLUSTERS = 3
PLAIN_MAP_HANDS = 30
MAPPED_HANDS = 1200


def flat_map(points: Floats, clusters: int) -> Floats:
    """(hands, 2) places on a map on which like hands lie together.

    Two axes can show a few clusters truly. Many need t-SNE, which is slow, so it places a sample
    and the rest go among their nearest neighbours in that.
    """
    if clusters <= PLAIN_MAP_CLUSTERS or len(points) <= PLAIN_MAP_HANDS:
        places = principal_components(points, 2)
        return np.pad(places, ((0, 0), (0, 2 - places.shape[1])))
    from sklearn.manifold import TSNE
    from sklearn.neighbors import KNeighborsRegressor

    sample = points[np.random.default_rng(0).permutation(len(points))[:MAPPED_HANDS]]
    perplexity = min(20, len(sample) / 5)
    places = TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(sample)
    return KNeighborsRegressor(3, weights="distance").fit(sample, places).predict(points)


class Tree(NamedTuple):
    leaves: list[int]  # rows, in the order in which they are drawn
    places: Floats  # (forks, 4): each fork's corners along the leaves, which are at 0, 1, 2...
    heights: Floats  # (forks, 4)


def ward_tree(points: Floats) -> Tree:
    drawn = dendrogram(linkage(pdist(points), "ward"), no_plot=True)
    return Tree(drawn["leaves"], (np.array(drawn["icoord"]) - 5) / 10, np.array(drawn["dcoord"]))
