import sqlite3
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.crowd.roles import OPERATOR
from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange
from chartadate.dating.records import Predictions
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.store import charters, curves
from chartadate.store.collection import Collection
from chartadate.store.settings import Setting
from chartadate.workflows.importing import import_records

COUNTER = Setting("counter", 0)


def test_a_failed_write_leaves_nothing(collection):
    with pytest.raises(KeyError), collection.writing() as db:
        COUNTER.write(db, 1)
        raise KeyError
    with collection.reading() as db:
        assert COUNTER.read(db) == 0


def test_readers_cannot_write(collection):
    with pytest.raises(sqlite3.OperationalError, match="readonly"), collection.reading() as db:
        COUNTER.write(db, 1)


def test_writers_on_two_connections_lose_no_update(collection):
    other = Collection(collection.folder)

    def add_one(index):
        with (collection, other)[index % 2].writing() as db:
            COUNTER.write(db, COUNTER.read(db) + 1)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add_one, range(60)))
    other.close()
    with collection.reading() as db:
        assert COUNTER.read(db) == 60


def test_a_collection_from_a_newer_release_is_refused_untouched(collection):
    with collection.writing() as db:
        db["_sqlite_migrations"].insert({"migration_set": "chartadate", "name": "seals"})
    collection.close()
    before = {path: path.read_bytes() for path in collection.folder.iterdir()}
    with pytest.raises(ChartadateError, match="newer release"):
        Collection(collection.folder)
    assert {path: path.read_bytes() for path in collection.folder.iterdir()} == before


def test_practice_charters_leave_when_a_real_one_arrives(collection):
    import_records(collection, OPERATOR, [CharterRecord("1", text="made up")], practice=True)
    with collection.reading() as db:
        assert charters.is_practice(db)
    import_records(collection, OPERATOR, [CharterRecord("1", text="real")])
    with collection.reading() as db:
        assert not charters.is_practice(db)
        assert list(charters.texts_of(db).values()) == ["real"]
        assert not charters.find_charter(db, "1").practice


def test_a_distribution_gives_its_quantiles_and_obeys_a_bound():
    flat = YearDistribution.from_weights(1301, np.ones(64))
    assert flat.interval(0.5) == YearRange(1316, 1348)
    assert flat.probability(YearRange(None, 1316)) == 0.25
    assert flat.probability(YearRange(1100, 1200)) == 0
    assert flat.within(YearRange(1362, None)).median == 1363
    assert flat.within(YearRange(1400, 1500)) is None


@given(st.integers(0, 10_000))
def test_packed_curves_keep_their_quantiles_and_their_tails(seed):
    rng = np.random.default_rng(seed)
    years = np.arange(1100, 1600)
    weights = np.exp(-np.abs(years - rng.uniform(1150, 1550)) / rng.uniform(8, 60))
    mass = (weights / weights.sum()).astype(np.float32)[None]
    predictions = Predictions(1100, mass, [""], {"words": mass * 7, "script": mass * 0})
    names = ["script", "words"]
    unpacked = curves.unpack(curves.pack(predictions, names)[0], "", names)
    np.testing.assert_allclose(unpacked.posterior.mass, mass[0], rtol=0.03)
    assert list(unpacked.curves) == ["words"]
    np.testing.assert_allclose(
        unpacked.curves["words"].quantiles(0.05, 0.5, 0.95),
        predictions[0].posterior.quantiles(0.05, 0.5, 0.95),
        atol=1,
    )
