"""Lists and texts drawn from templates, which escape whatever people typed."""

import base64
from collections.abc import Callable
from typing import Any

import streamlit as st
from jinja2 import Environment, PackageLoader, StrictUndefined

from chartadate.text.phrases import excerpt, pieces
from chartadate.web.server.served import page_url
from chartadate.web.widgets.components import component
from chartadate.web.widgets.images import image_url
from chartadate.workflows.archive.decisions import moment, summary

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

_markup = component("markup", "markup.js", "markup.css", html='<div class="markup"></div>')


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

    _markup(data=render(template, **values), key=key, on_phrase_change=picked)


def embedded(content: bytes, kind: str = "jpeg") -> str:
    """A picture as an address of its own, for what the portal does not keep or serve."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
