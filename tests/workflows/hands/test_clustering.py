import io
import shutil

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import adjusted_rand_score

from chartadate.access.roles import OPERATOR
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.hands.clustering import ALL_ROUND, Weights
from chartadate.hands.index import HandIndex
from chartadate.hands.letterforms import Letterform, Seen
from chartadate.hands.measures import HINGE_DIRECTIONS
from chartadate.hands.samples import Sample
from chartadate.store.charters import list_charters
from chartadate.store.collection import Collection
from chartadate.store.files import cache_folder
from chartadate.store.hands.letterforms import Sighting
from chartadate.workflows.hands.attribution import correct_minim_height
from chartadate.workflows.hands.clustering import (
    cluster_hands,
    cluster_table,
    map_of,
    paper_measures,
)
from chartadate.workflows.hands.comparing import Comparison, neighbour_table
from chartadate.workflows.hands.index import current_index, saved_index
from chartadate.workflows.hands.letterforms import (
    add_letterforms,
    described_hands,
    record,
    record_rest_absent,
)
from chartadate.workflows.importing.imports import import_records, import_sources
from chartadate.workflows.jobs import run_here
from tests.support.planted import planted_forms
from tests.support.scribes import REFERENCES, as_file, import_scans, scan

BLANK = as_file(Image.new("L", (600, 400), 220))


def tables(collection):
    return sorted(neighbour_table(collection).rows), sorted(cluster_table(collection).rows)


def test_tables_need_only_an_import(collection):
    import_scans(collection)
    import_records(collection, OPERATOR, [CharterRecord("blank", text="x", images=(BLANK,))])
    assert list(neighbour_table(collection).columns) == ["id", "rank", "neighbour", "distance"]
    assert list(cluster_table(collection).columns[:3]) == ["id", "cluster", "probability"]
    neighbours, clusters = tables(collection)
    assert [row[:2] for row in neighbours] == [[a, b] for a in REFERENCES for b in range(1, 11)]
    assert all((one[0] == other[0]) == (rank <= 3) for one, rank, other, _ in neighbours)
    assert adjusted_rand_score([row[0][0] for row in clusters], [row[1] for row in clusters]) == 1
    assert all(0.9 < row[2] <= 1 for row in clusters)


def test_the_catalogue_and_the_order_of_import_change_nothing(collection, tmp_path):
    import_scans(collection)
    other = Collection(tmp_path / "other")
    import_scans(other, REFERENCES[::-1], hand="One", group="book", date="1300", text="Omnibus")
    assert tables(other) == tables(collection)
    other.close()


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_tiny_collections(collection, count):
    import_scans(collection, REFERENCES[:count])
    import_records(collection, OPERATOR, [CharterRecord("blank", text="x", images=(BLANK,))])
    run_here(collection, OPERATOR, "hands", paper=True)
    neighbours, clusters = tables(collection)
    assert len(neighbours) == count * (count - 1)
    assert [row[1:3] for row in clusters] == [[1, 1]] * count


def test_the_index_follows_the_photographs_and_outlives_its_cache(collection):
    import_scans(collection, REFERENCES[:4])
    assert saved_index(collection) == (None, False)
    first = current_index(collection)
    import_scans(collection, REFERENCES[:4], text="A transcription changes no photograph.")
    assert saved_index(collection)[1]
    import_scans(collection, REFERENCES[4:6])
    older, current = saved_index(collection)
    assert (older.key, current) == (first.key, False)
    before = tables(collection)
    assert len(before[1]) == 6
    shutil.rmtree(cache_folder(collection))
    assert tables(collection) == before


def test_a_blank_first_page_is_passed_over(collection):
    import_scans(collection)
    import_records(collection, OPERATOR, [CharterRecord("b9", images=(BLANK, scan("b9")))])
    assert [row[2][0] for row in tables(collection)[0] if row[0] == "b9"][:4] == ["b"] * 4


def test_clusters_and_exports_follow_a_corrected_minim_height(collection):
    def state():
        index = current_index(collection)
        clustering = cluster_hands(collection, index, Weights())
        row = index.rows[1]
        apart = np.linalg.norm(clustering.points[row] - clustering.points[index.rows[2]])
        return tables(collection), apart, paper_measures(collection, index)[HINGE_DIRECTIONS][row]

    import_scans(collection)
    automatic = state()
    [one] = Comparison(collection, current_index(collection)).measure([Sample(1)])
    correct_minim_height(collection, OPERATOR, Sample(1), 1.5 * one.specimen.minim_height)
    (neighbours, _), apart, hinges = state()
    assert saved_index(collection) == (current_index(collection), True)
    now = Comparison(collection, current_index(collection))
    [one] = now.measure([Sample(1)])
    on_page = [
        [m.specimen.title, pytest.approx(one.distance(m), abs=1e-4)] for m in now.find(one, 10)
    ]
    assert [row[2:] for row in neighbours if row[0] == "a1"] == on_page
    assert neighbours != automatic[0][0]
    assert apart > 1.5 * automatic[1]
    assert not np.allclose(hinges, automatic[2], atol=0.01)
    correct_minim_height(collection, OPERATOR, Sample(1), None)
    assert tables(collection) == automatic[0]


def test_the_papers_measures_can_be_weighed_in(collection):
    import_scans(collection)
    index = current_index(collection)
    hinges = cluster_hands(collection, index, Weights({ALL_ROUND: 0, HINGE_DIRECTIONS: 1}))
    assert hinges.key != cluster_hands(collection, index, Weights()).key
    assert adjusted_rand_score((hinges.ids - 1) // 4, hinges.labels) == 1
    assert map_of(collection, hinges).shape == (12, 2)
    assert cluster_hands(collection, index, Weights({ALL_ROUND: 0})) is None
    with pytest.raises(ChartadateError, match="between 0 and 5"):
        Weights(letterforms=float("nan"))


def test_letterforms_cluster_alone_or_with_the_script(collection):
    import_scans(collection)
    import_records(collection, OPERATOR, [CharterRecord(f"t{n}", text="x") for n in range(48)])
    values, labels = planted_forms(1, hands=48, forms=30, clusters=2, noise=0.05)
    forms = add_letterforms(collection, OPERATOR, [Letterform("", "", f"f{n}") for n in range(30)])
    record(
        collection,
        OPERATOR,
        [
            Sighting(a + 13, forms[b], Seen.YES if shown else Seen.NO)
            for (a, b), shown in np.ndenumerate(values)
        ],
    )
    alone = cluster_hands(collection, None, Weights({}, 1))
    assert adjusted_rand_score(labels, alone.labels) == 1
    described = described_hands(collection)
    best = alone.drivers(0, {}, described.descriptions, described.vocabulary)[0]
    assert abs(best.here - best.elsewhere) > 0.8

    telling = abs(values[labels == 0].mean(0) - values[labels == 1].mean(0)) > 0.5
    without = Weights({}, 1, {forms[column]: 0 for column in np.flatnonzero(telling)})
    assert len(cluster_hands(collection, None, without).sizes) == 1

    both = cluster_hands(collection, current_index(collection), Weights(letterforms=1))
    assert sorted(both.ids) == list(range(1, 61))
    assert adjusted_rand_score(labels, both.labels[12:]) > 0.9


def test_forms_that_nobody_looked_for_make_no_clusters(collection):
    import_records(collection, OPERATOR, [CharterRecord(f"t{n}", text="x") for n in range(40)])
    halves = [(key, form) for key in range(1, 41) for form in range(1, 31) if (key + form) % 2]
    forms = add_letterforms(collection, OPERATOR, [Letterform("", "", f"f{n}") for n in range(31)])
    record(collection, OPERATOR, [Sighting(key, forms[form]) for key, form in halves])
    assert len(cluster_hands(collection, None, Weights({}, 1)).sizes) == 1
    record_rest_absent(collection, OPERATOR, range(1, 41), forms)
    assert cluster_hands(collection, None, Weights({}, 1)).sizes.tolist() == [20, 20]


def test_broad_kinds_of_script_are_found_where_no_scribe_recurs(collection):
    kinds = np.arange(200) % 2
    noise = np.random.default_rng(0).normal(size=(200, 40))
    for gap, clusters in ((5, 2), (0, 1)):
        points = noise + gap * np.outer(kinds, np.eye(40)[0])
        index = HandIndex(f"gap {gap}", None, list(range(200)), [], None, points, {})
        assert len(cluster_hands(collection, index, Weights()).sizes) == clusters


def test_two_real_hands_are_found_untold(collection, shared_data):
    import_sources(collection, OPERATOR, [str(shared_data / "two-hands" / "charters.csv")])
    with collection.reading() as db:
        hands = {charter.reference: charter.hand for charter in list_charters(db)}
    neighbours, clusters = tables(collection)
    assert all(hands[one] == hands[other] for one, rank, other, _ in neighbours if rank == 1)
    found = [row[1] for row in clusters]
    assert adjusted_rand_score([hands[row[0]] for row in clusters], found) >= 0.8


def test_the_papers_measures_of_a_sideways_page_are_those_of_the_upright_one(collection):
    page = Image.open(io.BytesIO(scan("a1")))
    pictures = {"upright": page, "lying": page.rotate(90, expand=True)}
    records = [CharterRecord(name, images=(as_file(one),)) for name, one in pictures.items()]
    import_records(collection, OPERATOR, records)
    upright, lying = paper_measures(collection, current_index(collection))[HINGE_DIRECTIONS]
    np.testing.assert_array_equal(lying, upright)
