import io

import numpy as np
import pytest

from chartadate import serialising
from chartadate import vectors as vector_tools
from chartadate.formats.images import read_grey
from chartadate.hands import matching
from chartadate.hands.matching import HandSpace
from chartadate.image.features import measure_page
from chartadate.vectors import cosine_distances, neighbours, unit_rows
from tests.support.sheets import measured, real_pages, rescanned, written


def planted(hands, each, noise, seed=0):
    random = np.random.default_rng(seed)
    labels = np.arange(hands * each) // each
    centres = random.normal(size=(hands, 30))
    return unit_rows(centres[labels] + noise * random.normal(size=(len(labels), 30))), labels


@pytest.mark.parametrize("enough_axes", [matching.ENOUGH_AXES, 3], ids=["small", "large"])
def test_a_page_finds_its_scribe(monkeypatch, enough_axes):
    monkeypatch.setattr(matching, "ENOUGH_AXES", enough_axes)
    charters = [[measured(scribe, text)] for scribe in range(4) for text in range(3)]
    serialising.dump(HandSpace.fit(charters), file := io.BytesIO())
    space = serialising.load(file.getbuffer())
    vectors = space.transform(charters)
    assert (neighbours(vectors, 2)[0] // 3 == np.arange(12)[:, None] // 3).all()
    region = space.transform([[measure_page(written(2, text=9)[60:400])]])[0]
    assert sorted(cosine_distances(region, vectors).argsort()[:3]) == [6, 7, 8]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_pages_can_be_compared_in_the_smallest_collections(count):
    space = HandSpace.fit([[measured(scribe)] for scribe in range(2, 2 + count)])
    vectors = space.transform([[measured(scribe, text)] for scribe in (0, 1) for text in (0, 1)])
    rows, distances = neighbours(vectors, 10)
    assert rows.shape == (4, 3)
    assert rows[:, 0].tolist() == [1, 0, 3, 2]
    assert distances.min() > 0.01


def test_neighbours_in_batches_equal_single_queries(monkeypatch):
    monkeypatch.setattr(vector_tools, "BATCH", 7)
    vectors, _ = planted(10, 3, noise=1)
    rows, distances = neighbours(vectors, 5)
    for row, vector in enumerate(vectors):
        others = np.where(np.arange(len(vectors)) == row, np.inf, cosine_distances(vector, vectors))
        expected_rows, expected = others.argsort()[:5], np.sort(others)[:5]
        assert rows[row].tolist() == expected_rows.tolist()
        np.testing.assert_allclose(distances[row], expected, atol=1e-6)
    assert neighbours(vectors[:1], 5)[0].shape == (1, 0)


def share_nearest_alike(column, rows, pages):
    hands = np.array([row[column] for row in rows])
    charters = [[page] for page in pages]
    closest = neighbours(HandSpace.fit(charters).transform(charters), 1)[0][:, 0]
    return np.mean(hands[closest] == hands)


@pytest.mark.parametrize(
    ("name", "column", "least"), [("two-hands", "hand", 1), ("book-hands", "group", 0.96)]
)
def test_real_pages_find_their_own_hand(shared_data, name, column, least):
    assert share_nearest_alike(column, *zip(*real_pages(shared_data / name), strict=True)) >= least


def test_real_pages_find_their_own_book_in_another_scan(shared_data):
    folder = shared_data / "book-hands"
    rows, pages = map(list, zip(*real_pages(folder), strict=True))
    pages[1::2] = [
        measure_page(rescanned(read_grey(folder / row["image"]), 0.7)) for row in rows[1::2]
    ]
    assert share_nearest_alike("group", rows, pages) >= 0.9
