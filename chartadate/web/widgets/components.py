"""Our own HTML and scripts inside a page: the viewer, the desk and the sign-in form."""

from functools import cache
from importlib.resources import files
from typing import Any, Literal

import streamlit as st

from chartadate.access.credentials import LONGEST_NAME, SHORTEST_PASSWORD
from chartadate.access.roles import Role
from chartadate.store.charters import Page
from chartadate.store.desk.tasks import Work
from chartadate.web.page import Visit
from chartadate.web.server.served import static_url, url
from chartadate.web.widgets.images import tile_source
from chartadate.workflows.desk.settings import desk_settings


@cache
def asset(name: str) -> str:
    return (files("chartadate.web") / "static" / name).read_text("utf-8")


def component(name: str, script: str, *style_sheets: str, html: str = "", **options: Any) -> Any:
    """`script` and `style_sheets` are files of web/static."""
    parts = {"html": html or None, "css": "".join(map(asset, style_sheets)) or None}
    options = {"isolate_styles": False, **parts, **options}
    return st.components.v2.component(name, js=asset(script), **options)


_form = component("sign_in_form", "sign_in.js", html=asset("sign_in.html"))
_viewer = component("charter_viewer", "desk/mount.js", "desk/viewer.css")
_session = component("session", "desk/mount.js", "desk/viewer.css")
_DESK_STYLES = ("desk/viewer.css", "desk/desk.css", "desk/editor.css", "desk/guess.css")
_desk = component("desk", "desk/mount.js", *_DESK_STYLES)


def _module(name: str) -> dict[str, Any]:
    return {"module": name, "url": static_url(f"desk/{name}.js")}


def show_viewer(pages: list[Page], key: str) -> None:
    """Pages to zoom, pan, rotate and brighten. A rerun leaves the view as it is."""
    _viewer(key=key, data=_module("viewer") | {"pages": [tile_source(page) for page in pages]})


def show_desk(visit: Visit, work: Work) -> None:
    """The desk fetches its charters itself, so this page is drawn once."""
    settings = {
        "work": work.value,
        "guide": desk_settings(visit.collection).guide,
        "archivist": visit.actor.role is Role.ARCHIVIST,
    }
    _desk(key=f"desk-{work.value}", data=_module("desk") | settings)


def show_sign_out() -> None:
    """The browser signs out, since only it has the words last typed and the present cookie."""
    _session(key="sign-out", data=_module("session") | {"signedIn": True})


def notice_sign_in(turn: int) -> None:
    """Reload the page if another tab has signed in. It looks again whenever `turn` is new."""
    _session(key="notice-sign-in", data=_module("session") | {"signedIn": False, "turn": turn})


def show_sign_in_form(
    action: Literal["sign-in", "sign-up", "reset"],
    button: str,
    destination: str,
    link: str = "",
    name: str = "",
) -> None:
    """A plain form, which password managers understand. It posts to the route for `action`, then
    loads `destination` with the new cookie."""
    data = {
        "url": url(f"api/{action}"),
        "isNew": action != "sign-in",
        "joining": action == "sign-up",
        "button": button,
        "destination": destination,
        "link": link,
        "name": name,
        "longestName": LONGEST_NAME,
        "shortestPassword": SHORTEST_PASSWORD,
    }
    _form(data=data, key=action)
