"""Measuring all the hands, and their tables for export. Neither needs a date or a model."""

from collections.abc import Iterator

from chartadate.crowd.roles import Actor, Role
from chartadate.formats.tables import Table
from chartadate.hands.matching import neighbours
from chartadate.progress import Progress, silent, stage
from chartadate.store.collection import Collection
from chartadate.store.hands import references
from chartadate.workflows.clustering import Division, Weights, divide, map_of, paper_measures
from chartadate.workflows.comparing import Comparison
from chartadate.workflows.hand_index import current_index
from chartadate.workflows.permissions import require

NEIGHBOURS = 10
CLUSTER_COLUMNS = ("id", "cluster", "probability", "second_cluster", "second_probability")


def measure_job(
    collection: Collection, actor: Actor, progress: Progress = silent, paper: bool = False
) -> None:
    """Fill the cache with all that the pages need; with `paper`, the paper's five measures too."""
    with collection.reading() as db:
        require(db, actor, Role.ARCHIVIST)
    index = current_index(collection, stage(progress, 0, 0.1 if paper else 0.85))
    if paper:
        paper_measures(collection, index, stage(progress, 0.1, 0.85))
    Comparison(collection, index)
    if division := divide(collection, index, Weights(), stage(progress, 0.85, 0.95)):
        progress(0.95, "Drawing the map of hands")
        map_of(collection, division)


def neighbour_table(collection: Collection, progress: Progress = silent) -> Table:
    """The ten closest hands to each charter that has a legible photograph."""
    index = current_index(collection, progress)
    closest, distances = neighbours(index.vectors, NEIGHBOURS)
    with collection.reading() as db:
        names = references(db, index.ids)

    def rows() -> Iterator[list[object]]:
        for charter_id, name in names.items():
            row = index.rows[charter_id]
            for rank, (other, distance) in enumerate(
                zip(closest[row], distances[row], strict=True)
            ):
                yield [name, rank + 1, names[index.ids[other]], round(float(distance), 5)]

    return Table(["id", "rank", "neighbour", "distance"], rows())


def cluster_table(collection: Collection, progress: Progress = silent) -> Table:
    """The class of each charter that has a legible photograph, by its script alone."""
    index = current_index(collection, stage(progress, 0, 0.85))
    division = divide(collection, index, Weights(), stage(progress, 0.85, 1))
    return division_table(collection, division) if division else Table(CLUSTER_COLUMNS, [])


def division_table(collection: Collection, division: Division) -> Table:
    with collection.reading() as db:
        names = references(db, division.ids)
    cells = {}
    for row, key in enumerate(division.ids.tolist()):
        second, chance = division.second(row)
        first = [int(division.labels[row]) + 1, round(float(division.probabilities[row]), 3)]
        cells[key] = first + ([second + 1, round(chance, 3)] if chance >= 0.001 else [None, None])
    return Table(CLUSTER_COLUMNS, [[name, *cells[key]] for key, name in names.items()])
