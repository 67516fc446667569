"""The time that "Find this hand", the clusters and their exports take in a large collection.

python -m benchmarks.find_hand [--pages 10000] [--hands 400]

A few GENERATED pages are really measured. The rest get noisy blends of their features, so this
says nothing of accuracy, nor of the time that measuring takes.
"""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
import numpy as np

from chartadate.access.roles import OPERATOR
from chartadate.batches import batched
from chartadate.hands.clustering import Weights
from chartadate.hands.samples import Crop, Sample
from chartadate.image.facts import IMAGE_VERSION
from chartadate.practice.charters import generate_charters
from chartadate.store.cache import Cache
from chartadate.store.charters import image_hashes, photographed
from chartadate.store.collection import Collection
from chartadate.workflows.dating.evidence import page_features
from chartadate.workflows.hands.attribution import add_region, judge_match
from chartadate.workflows.hands.clustering import cluster_hands, map_of
from chartadate.workflows.hands.comparing import Comparison, neighbour_table
from chartadate.workflows.hands.index import current_index, saved_index
from chartadate.workflows.importing.imports import import_records

MEASURED = 40


def fill(collection: Collection, pages: int, hands: int) -> None:
    import_records(collection, OPERATOR, generate_charters(MEASURED))
    with collection.reading() as db:
        hashes = [images[0] for images in image_hashes(db).values()]
    real = list(page_features(collection, hashes).values())
    letters = np.array([one["letters"] for one in real], np.float32)
    spread, random = letters.std(0), np.random.default_rng(0)
    cache = Cache(collection, f"pages-default-{IMAGE_VERSION}")
    for batch in batched(range(MEASURED + 1, pages + 1), 500):
        packed = {}
        with collection.writing() as db:
            for key in batch:
                hand, image = key % hands, f"{key * 7919 % 100_003:064x}"
                habits = np.random.default_rng(hand).standard_normal(spread.shape, np.float32)
                blend = habits + random.standard_normal(spread.shape, np.float32)
                model = real[hand % MEASURED]
                shapes = (model["letters"] + spread * blend / 2).clip(0, 255).astype(np.uint8)
                packed[image] = {**model, "letters": shapes}
                name = f"Hand {hand}" if key % 3 == 0 else ""
                sql = "INSERT INTO charters (id, reference, hand) VALUES (?, ?, ?)"
                db.execute(sql, [key, f"page-{key}", name])
                db.execute("INSERT INTO pages VALUES (?, 1, ?, ?, 1400, 900)", [key, image, image])
        cache.write(packed)


def find(collection: Collection, sample: Sample) -> None:
    """All that the page asks for, at each search."""
    index, _ = saved_index(collection)
    assert index
    with collection.reading() as db:
        photographed(db)
    comparison = Comparison(collection, index)
    [query] = comparison.measure([sample])
    assert len([comparison.likeness(query, one) for one in comparison.find(query, 10)]) == 10


@contextmanager
def timed(name: str, repeats: int = 1) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    click.echo(f"{name:44} {wall / repeats:7.3f} s ({cpu / repeats:.3f} s of CPU)")


@click.command(help=__doc__)
@click.option("--pages", default=10_000)
@click.option("--hands", default=400)
def main(pages: int, hands: int) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Collection(Path(folder))) as collection:
        fill(collection, pages, hands)
        with timed("Index, from cached features"):
            index = current_index(collection)
            Comparison(collection, index)
        with timed("Find this hand, loading the index"):
            find(collection, Sample(1))
        with timed("Find this hand", 20):
            for key in range(2, 22):
                find(collection, Sample(key))
        with timed("Find the hand of a region just drawn"):
            crop = Crop(index.images[index.rows[1]], (0.1, 0.1, 0.8, 0.5))
            find(collection, add_region(collection, OPERATOR, 1, crop))
        with timed("Confirm a match and find again"):
            judge_match(collection, OPERATOR, Sample(MEASURED + 1), Sample(1), True)
            find(collection, Sample(1))
        with timed("Neighbours of every charter"):
            list(neighbour_table(collection).rows)
        with timed("Clusters"):
            clustering = cluster_hands(collection, index, Weights())
        assert clustering
        with timed(f"Map of the {len(clustering.sizes)} clusters"):
            map_of(collection, clustering)


if __name__ == "__main__":
    main()
