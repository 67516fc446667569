"""The real server's defaults and refusals, over HTTP."""

from contextlib import closing

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from chartadate.access.roles import OPERATOR, Role
from chartadate.location import portal_folder
from chartadate.practice.charters import generate_charters
from chartadate.store.charters import first_page
from chartadate.store.collection import Collection
from chartadate.store.files import charters_showing, image_path
from chartadate.workflows.importing.imports import import_records
from tests.support.confined import REPORT, confine, confined
from tests.support.people import PASSWORD, make_account
from tests.support.running import Portal

JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    """Started by Streamlit itself, from another folder, so that only the defaults protect it."""
    folder = tmp_path_factory.mktemp("served")
    with closing(Collection(folder)) as collection:
        import_records(collection, OPERATOR, generate_charters(2, 1))
    portal = Portal(folder)
    app = str(portal_folder() / "app.py")
    portal.command = confined("streamlit", "run", app, f"--server.port={portal.port}")
    with portal:
        yield portal
        assert REPORT not in portal.log()


@pytest.fixture
def visitor(portal):
    with portal.client() as client:
        yield client


def test_the_watch_on_the_server_would_notice_another_host():
    confine("socket.connect", (None, ("127.0.0.1", 80)))
    with pytest.raises(OSError, match=REPORT):
        confine("socket.getaddrinfo", ("other.invalid", 80))


def test_it_listens_on_loopback_alone(portal):
    sockets = psutil.Process(portal.process.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}


@pytest.mark.parametrize("path", ["/", "/health", "/assets/portal.css", "/_stcore/health"])
def test_only_its_own_names_are_answered(portal, visitor, path):
    for host in ("localhost", f"LOCALHOST:{portal.port}", "[::1]:80"):
        assert visitor.get(path, headers={"host": host}).status_code == 200
    for host in ("rebound.invalid", "localhost.invalid", "localhost:1@rebound.invalid"):
        assert visitor.get(path, headers={"host": host}).status_code in (400, 403)
    assert "does not answer to the name 'rebound.invalid'" in portal.log()


@pytest.mark.parametrize("origin", ["http://other.invalid", "http://127.0.0.1:1", "null", ""])
def test_another_site_can_neither_write_nor_connect(portal, visitor, origin):
    make_account(portal.collection, "Åsa")
    form = {"name": "Åsa", "password": PASSWORD}
    assert visitor.post("/api/sign-in", json=form, headers={"origin": origin}).status_code == 403
    stream = f"ws://127.0.0.1:{portal.port}/_stcore/stream"
    with pytest.raises(InvalidStatus), connect(stream, origin=origin, proxy=None):
        pass
    own = {"origin": portal.address}
    assert visitor.post("/api/sign-in", json=form, headers=own).status_code == 200
    with connect(stream, origin=portal.address, proxy=None):
        pass


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b'{"name": "a", "password": "b"}', {"content-type": "text/plain"}, 415),
        (b"name=a&password=b", {"content-type": "application/x-www-form-urlencoded"}, 415),
        (b"{", JSON, 400),
        (b"\xff\xfe\xfd", JSON, 400),
        (b"[]", JSON, 400),
        (b"[" * 3999, JSON, 400),
        (b'{"name": ["a"], "password": "b"}', JSON, 400),
        (b'{"name": "\\ud800", "password": "\\udfff\\u0000"}', JSON, 400),
        (b'{"name": "a"}', JSON, 400),
        (b" " * 4001, JSON, 413),
    ],
    ids=range(10),
)
def test_a_malformed_request_gets_a_plain_refusal(visitor, body, headers, status):
    answer = visitor.post("/api/sign-in", content=body, headers=headers)
    assert (answer.status_code, list(answer.json())) == (status, ["error"])


def test_wrong_passwords_are_limited_by_the_address_that_the_proxy_gives(visitor):
    def attempt(address):
        form = {"name": "Anyone", "password": "a guess"}
        return visitor.post("/api/sign-in", json=form, headers={"x-forwarded-for": address})

    assert [attempt("192.0.2.1").status_code for _ in range(9)] == [400] * 8 + [429]
    assert int(attempt("192.0.2.1").headers["retry-after"]) > 60
    assert attempt("192.0.2.2").status_code == 400


def test_uploads_are_limited_by_role(portal, visitor):
    path = "/_stcore/upload_file/session/file"
    assert visitor.put(path, content=b"x").status_code == 401
    with portal.client(Role.VOLUNTEER) as volunteer:
        assert volunteer.put(path, content=iter([b"x"])).status_code == 411
        assert volunteer.put(path, content=bytes(102 * 2**20)).status_code == 413
        # Each passes our limit, and then meets Streamlit's own check of its token.
        statuses = [volunteer.put(path, content=bytes(90 * 2**20)).status_code for _ in range(5)]
    assert statuses == [403] * 4 + [429]


@pytest.mark.parametrize(
    "path", ["/_stcore/metrics", "/_stcore/agent/openapi.json", "/auth/login", "/assets/guard.py"]
)
def test_what_the_portal_does_not_offer_is_closed(visitor, path):
    assert visitor.get(path).status_code == 404


def test_images_are_private_and_only_the_log_says_whose_is_missing(portal):
    with portal.collection.reading() as db:
        image = first_page(db).image_hash
    with portal.client(Role.VOLUNTEER) as client:
        answer = client.get(f"/images/{image}/200.jpg")
        assert answer.headers["cache-control"].startswith("private")
        assert "last-modified" not in answer.headers
        assert client.get(f"/images/{image}/200.jpg?region=1,2").status_code == 400
        assert client.get(f"/images/{image}/tiles/99/0_0.jpg").status_code == 404
        assert client.get(f"/images/{'0' * 64}/200.jpg").status_code == 404

        image_path(portal.collection, image).unlink()
        answer = client.get(f"/images/{image}/400.jpg")
        assert (answer.status_code, "missing or damaged" in answer.text) == (404, True)
        (reference,) = portal.collection.read(charters_showing, image)
        assert reference not in answer.text
        assert f"A photograph of '{reference}' is missing" in portal.log()

        image_path(portal.collection, image).mkdir()
        answer = client.get(f"/images/{image}/400.jpg")
    assert answer.status_code == 503
    assert str(portal.collection.folder) not in answer.text
    assert "IsADirectoryError" in portal.log()
