"""Dividing the collection's hands into clusters, by measured script, letter-forms or both."""

from functools import partial
from itertools import chain

import numpy as np

from chartadate.access.roles import Actor, Role
from chartadate.arrays import Floats
from chartadate.formats.tables.table import Table
from chartadate.hands.clustering import ALL_ROUND, Clustering, Weights, find_clusters
from chartadate.hands.index import HandIndex
from chartadate.hands.layout import flat_map
from chartadate.hands.measures import MEASURES, stokes_measures
from chartadate.hands.samples import Crop
from chartadate.image.facts import IMAGE_VERSION
from chartadate.progress import Progress, silent, stage
from chartadate.store.cache import Cache, key_of
from chartadate.store.charters import references
from chartadate.store.collection import Collection
from chartadate.workflows.dating.evidence import measure_images
from chartadate.workflows.hands.comparing import Comparison
from chartadate.workflows.hands.index import current_index
from chartadate.workflows.hands.letterforms import descriptions_of
from chartadate.workflows.hands.parts import upright_part
from chartadate.workflows.permissions import admit

# Raise it whenever the same features would be divided differently.
CLUSTERING_VERSION = 5
CLUSTERINGS_KEPT = 12
CLUSTER_COLUMNS = ("id", "cluster", "probability", "second_cluster", "second_probability")


def cluster_hands(
    collection: Collection, index: HandIndex | None, weights: Weights, progress: Progress = silent
) -> Clustering | None:
    """The clusters of every charter that has any of the weighted features; None if none has."""
    described = collection.read(descriptions_of) if weights.letterforms else {}
    shown = set().union(*(one.present for one in described.values()))
    forms = {form: weights.forms.get(form, 1.0) for form in sorted(shown)}
    forms = {form: weights.letterforms * weight for form, weight in forms.items() if weight}
    index = index if index and index.ids and weights.measures else None
    if not index and not forms:
        return None
    described = {
        key: one
        for key, one in described.items()
        if any(form in forms for form in chain(one.present, one.absent))
    }
    key = key_of(
        index and [index.key, weights.measures],
        forms,
        [(one, sorted(d.present), sorted(d.absent)) for one, d in sorted(described.items())],
    )

    def compute() -> Clustering:
        values = {ALL_ROUND: index.coordinates} if index else {}
        if index and weights.measures.keys() - {ALL_ROUND}:
            values |= paper_measures(collection, index, progress)
        measures = [(values[name], weight) for name, weight in weights.measures.items() if index]
        return find_clusters(key, index.ids if index else [], measures, described, forms, progress)

    return _cache(collection, "clusters").get(key, compute)


def map_of(collection: Collection, clustering: Clustering) -> Floats:
    draw = partial(flat_map, clustering.points, len(clustering.sizes))
    return _cache(collection, "maps").get(clustering.key, draw)


def _cache(collection: Collection, kind: str) -> Cache:
    return Cache(collection, f"hand-{kind}-{IMAGE_VERSION}-{CLUSTERING_VERSION}", CLUSTERINGS_KEPT)


def _paper_cache(collection: Collection) -> Cache:
    return Cache(collection, f"stokes-{IMAGE_VERSION}")


def _paper_pages(index: HandIndex) -> list[tuple[str, str, float | None]]:
    """For each row: its key in the cache, its page, and any minim height that was set for that."""
    corrected = {
        (one, image): (key_of(image, share), image, share)
        for one, (image, share) in index.corrections.items()
    }
    rows = zip(index.ids, index.images, strict=True)
    return [corrected.get((one, image), (image, image, None)) for one, image in rows]


def lacking_paper_measures(collection: Collection, index: HandIndex) -> int:
    keys = {key for key, _, _ in _paper_pages(index)}
    return len(keys.difference(_paper_cache(collection).recent()))


def paper_measures(
    collection: Collection, index: HandIndex, progress: Progress = silent
) -> dict[str, Floats]:
    """The paper's five measures of each charter's first legible page.

    They are square-rooted, so that Euclidean distances behave like the paper's chi-square.
    """
    rows = _paper_pages(index)
    parts = {key: (Crop(image), share) for key, image, share in rows}

    def measure(key: str) -> dict[str, Floats]:
        found = stokes_measures(*upright_part(collection, *parts[key])).measures
        return {name: np.sqrt(found[name].ravel(), dtype="f4") for name in MEASURES}

    pages = measure_images(_paper_cache(collection), parts, measure, progress)
    return {name: np.array([pages[key][name] for key, _, _ in rows]) for name in MEASURES}


def cluster_table(collection: Collection, progress: Progress = silent) -> Table:
    """The cluster of each charter that has a legible photograph, by its script alone."""
    index = current_index(collection, stage(progress, 0, 0.85))
    clustering = cluster_hands(collection, index, Weights(), stage(progress, 0.85, 1))
    return clustering_table(collection, clustering) if clustering else Table(CLUSTER_COLUMNS, [])


def clustering_table(collection: Collection, clustering: Clustering) -> Table:
    names = collection.read(references, clustering.ids)
    cells = {}
    for row, key in enumerate(clustering.ids.tolist()):
        second, chance = clustering.second(row)
        first = [int(clustering.labels[row]) + 1, round(float(clustering.probabilities[row]), 3)]
        cells[key] = first + ([second + 1, round(chance, 3)] if chance >= 0.001 else [None, None])
    return Table(CLUSTER_COLUMNS, [[name, *cells[key]] for key, name in names.items()])


def measure_job(
    collection: Collection, actor: Actor, progress: Progress = silent, paper: bool = False
) -> None:
    """Fill the cache with all that the pages need; with `paper`, the paper's five measures too."""
    admit(collection, actor, Role.ARCHIVIST)
    index = current_index(collection, stage(progress, 0, 0.1 if paper else 0.85))
    if paper:
        paper_measures(collection, index, stage(progress, 0.1, 0.85))
    Comparison(collection, index)  # measures the regions
    if clustering := cluster_hands(collection, index, Weights(), stage(progress, 0.85, 0.95)):
        progress(0.95, "Drawing the map of hands")
        map_of(collection, clustering)
