"""Lists and texts drawn from templates, which escape whatever people typed."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st
from jinja2 import Environment, PackageLoader, StrictUndefined

from chartadate.features.text.phrases import excerpt, pieces
from chartadate.web.images import image_url
from chartadate.web.urls import page_url
from chartadate.workflows.decisions import moment, summary

STATIC = Path(__file__).parent / "static"

_templates = Environment(
    loader=PackageLoader("chartadate.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(page_url=page_url, image_url=image_url, pieces=pieces, excerpt=excerpt)
_templates.filters.update(summary=summary, moment=moment)

_component = st.components.v2.component(
    "markup",
    html='<div class="markup"></div>',
    css=(STATIC / "markup.css").read_text("utf-8"),
    js=(STATIC / "markup.js").read_text("utf-8"),
    isolate_styles=False,
)


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def show_markup(
    template: str, key: str, on_phrase: Callable[[str], None] | None = None, **values: Any
) -> None:
    """Draw a template. Links of class `in-portal` open without reloading it.

    `on_phrase` hears of a word clicked, or a phrase selected, in an element of class `pickable`.
    """

    def picked() -> None:
        phrase = st.session_state[key].phrase
        if on_phrase and isinstance(phrase, str):
            on_phrase(phrase)

    _component(data=render(template, **values), key=key, on_phrase_change=picked)


def embedded(jpeg: bytes) -> str:
    """A picture as an address of its own, for what the portal does not keep or serve."""
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
