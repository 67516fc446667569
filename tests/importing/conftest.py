import socket

import pytest
from click.testing import CliRunner

from chartadate.cli import main
from chartadate.formats import downloads
from chartadate.store.collection import Collection
from tests.archive_server import Archive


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
