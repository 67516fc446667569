from pathlib import Path

import pytest
from hypothesis import settings

from chartadate.store.collection import Collection

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("no real charters in ../shared/data")
    return SHARED_DATA


@pytest.fixture
def collection(tmp_path):
    opened = Collection(tmp_path / "collection")
    yield opened
    opened.close()
