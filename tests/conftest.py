import shutil
import socket
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from chartadate.access.roles import OPERATOR
from chartadate.cli import main
from chartadate.practice.charters import generate_charters
from chartadate.sources import downloads
from chartadate.store.collection import Collection
from chartadate.workflows.importing.imports import import_records
from tests.support.archive_server import Archive

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# They start a browser, or train, or read the real charters.
SLOW_FIXTURES = {"browser", "practice_folder", "texts", "examples_of", "examples", "shared_data"}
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
    from chartadate.workflows.upkeep import create_practice_set

    with closing(Collection(tmp_path_factory.mktemp("practice"))) as made:
        create_practice_set(made, OPERATOR, count=60)
    return made.folder


@pytest.fixture
def practice_collection(practice_folder, tmp_path):
    with closing(Collection(shutil.copytree(practice_folder, tmp_path / "practice"))) as copy:
        yield copy


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No test here may look up another host, let alone reach it."""
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        assert host in ("127.0.0.1", "localhost"), f"the test tried to reach {host}"
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(downloads, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(downloads, "RETRY_SECONDS", (0, 0, 0))


@pytest.fixture
def archive():
    with Archive() as server:
        yield server


@pytest.fixture
def other_collection(tmp_path):
    opened = Collection(tmp_path / "other collection")
    yield opened
    opened.close()


@pytest.fixture
def files(tmp_path):
    (tmp_path / "files").mkdir()
    return tmp_path / "files"


@pytest.fixture
def run(collection):
    def invoke(*arguments):
        arguments = [*map(str, arguments), "--collection", str(collection.folder)]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return invoke


@pytest.fixture
def records():
    return list(generate_charters(75, seed=3, images=False))


@pytest.fixture
def texts(collection, records):
    """A collection of 60 dated texts and 15 undated ones, not yet trained."""
    import_records(collection, OPERATOR, records)
    return collection


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
