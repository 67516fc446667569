"""Every page and route of a running portal, tried in every role."""

import ast
import re
import shutil

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from chartadate.access.roles import Role
from chartadate.location import portal_folder
from chartadate.store.charters import first_page, list_charters
from chartadate.web.server import routes
from tests.support import access_table as table
from tests.support.confined import REPORT, confined
from tests.support.people import cookies_of, publish
from tests.support.running import PATIENCE_SECONDS, Portal

CHARTER = "practice-001"


@pytest.fixture(scope="module")
def portal(practice_folder, tmp_path_factory):
    portal = Portal(shutil.copytree(practice_folder, tmp_path_factory.mktemp("access") / "copy"))
    portal.command = confined("chartadate", "serve", f"--port={portal.port}")
    with portal:
        yield portal
        assert REPORT not in portal.log()


@pytest.fixture(params=[False, True], ids=["unpublished", "published"])
def published(request, portal):
    publish(portal.collection, request.param)
    return request.param


def draw(portal, role, page):
    """All that the server sends for a page, asked for directly, whatever the menu shows."""
    cookies = cookies_of(portal.collection, portal.actor(role))
    request = BackMsg()
    request.rerun_script.page_name = "" if page == "home" else page
    request.rerun_script.query_string = f"id={CHARTER}&charter={CHARTER}"
    with connect(
        f"ws://127.0.0.1:{portal.port}/_stcore/stream",
        additional_headers={"cookie": "; ".join(map("=".join, cookies.items()))},
        max_size=None,
        proxy=None,
    ) as socket:
        socket.send(request.SerializeToString())
        messages = []
        while not messages or not messages[-1].HasField("script_finished"):
            messages.append(ForwardMsg.FromString(socket.recv(PATIENCE_SECONDS)))
    return messages


def test_every_page_and_route_is_in_the_table():
    assert {path.stem for path in (portal_folder() / "pages").glob("*.py")} == set(table.PAGES)
    assert sorted(route.name for route in routes.all_routes()) == sorted(table.ROUTES)


def test_every_fragment_checks_the_role_again():
    """A fragment or dialog reruns by itself, without the check that its page made."""
    root = portal_folder()
    fragments = {
        f"{path.name}: {node.name}": ast.unparse(node)
        for path in [*root.glob("pages/*.py"), *root.glob("chartadate/web/**/*.py")]
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.FunctionDef)
        if any(re.match(r"st\.(fragment|dialog)", ast.unparse(d)) for d in node.decorator_list)
    }
    assert fragments
    assert not [name for name, source in fragments.items() if "enter(" not in source]


@pytest.mark.parametrize("role", Role, ids=lambda role: role.name.lower())
def test_each_page_opens_only_for_its_roles(portal, published, role):
    with portal.collection.reading() as db:
        secrets = {charter.reference for charter in list_charters(db)} - {CHARTER}
    opened = {}
    for page in table.PAGES:
        messages = draw(portal, role, page)
        assert not any(message.HasField("page_not_found") for message in messages), page
        opened[page] = not any(m.delta.add_block.id.endswith("turned_away") for m in messages)
        sent = b"".join(message.SerializeToString() for message in messages)
        assert b"These charters are generated" in sent, page
        if not table.admits(table.RESULTS, role.name.lower(), published):
            assert not [name for name in secrets if name.encode() in sent], page
    assert opened == {
        page: table.admits(access, role.name.lower(), published)
        for page, access in table.PAGES.items()
    }
    assert "Traceback" not in portal.log()


@pytest.mark.parametrize("role", Role, ids=lambda role: role.name.lower())
def test_each_route_answers_only_its_roles(portal, published, role):
    with portal.collection.reading() as db:
        image = first_page(db).image_hash
    answered = {}
    with portal.client(role) as client:
        for route in sorted(routes.all_routes(), key=lambda route: route.name == "/api/sign-out"):
            path = re.sub(r"{\w+:int}", "0", route.name).replace("{image}", image)
            if "POST" in getattr(route, "methods", ()):
                # An empty request is refused for what it lacks, if not for who sent it.
                status = client.post(path, json={}).status_code
                assert status in (200, 400, 401, 403), path
                assert client.post(path, json={}, headers={"origin": "null"}).status_code == 403
            else:
                path = path.replace("/assets", "/assets/seal.svg")
                status = client.get(path, params={"id": CHARTER}).status_code
                assert status in (200, 400, 401, 403), path
            answered[route.name] = status not in (401, 403)
    assert answered == {
        name: table.admits(access, role.name.lower(), published)
        for name, access in table.ROUTES.items()
    }
