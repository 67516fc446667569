"""A plain HTML form, which password managers understand and which can receive a cookie."""

from pathlib import Path
from typing import Literal

import streamlit as st

from chartadate.crowd.credentials import LONGEST_NAME, SHORTEST_PASSWORD
from chartadate.web.urls import url

STATIC = Path(__file__).parent / "static"

_form = st.components.v2.component(
    "sign_in_form",
    html=(STATIC / "sign_in.html").read_text("utf-8"),
    js=(STATIC / "sign_in.js").read_text("utf-8"),
    isolate_styles=False,
)


def show_sign_in_form(
    action: Literal["sign-in", "sign-up", "reset"],
    button: str,
    destination: str,
    link: str = "",
    name: str = "",
) -> None:
    """Post to the route for `action`, then load `destination` with the new cookie."""
    data = {
        "url": url(f"api/{action}"),
        "isNew": action != "sign-in",
        "button": button,
        "destination": destination,
        "link": link,
        "name": name,
        "longestName": LONGEST_NAME,
        "shortestPassword": SHORTEST_PASSWORD,
    }
    _form(data=data, key=action)
