import shutil
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from chartadate.crowd.roles import OPERATOR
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


@pytest.fixture(scope="session")
def practice_folder(tmp_path_factory):
    """A small trained practice set. Copy it before changing it."""
    from chartadate.workflows.practice import create_practice_set

    with closing(Collection(tmp_path_factory.mktemp("practice"))) as made:
        create_practice_set(made, OPERATOR, count=60)
    return made.folder


@pytest.fixture
def practice_collection(practice_folder, tmp_path):
    with closing(Collection(shutil.copytree(practice_folder, tmp_path / "practice"))) as copy:
        yield copy
