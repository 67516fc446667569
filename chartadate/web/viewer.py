"""The components that show a charter: the viewer alone, and the whole desk."""

from pathlib import Path
from typing import Any

import streamlit as st

from chartadate.crowd.roles import Role
from chartadate.store.charters import Page
from chartadate.store.tasks import Work
from chartadate.web.images import tile_source
from chartadate.web.page import Visit
from chartadate.web.urls import static_url
from chartadate.workflows.desk_settings import desk_settings

FOLDER = Path(__file__).parent / "static" / "desk"


def _component(name: str, *style_sheets: str) -> Any:
    return st.components.v2.component(
        name,
        js=(FOLDER / "mount.js").read_text("utf-8"),
        css="".join((FOLDER / sheet).read_text("utf-8") for sheet in style_sheets),
        isolate_styles=False,
    )


_viewer = _component("charter_viewer", "viewer.css")
_desk = _component("desk", "viewer.css", "desk.css", "editor.css", "guess.css")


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
