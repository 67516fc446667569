"""Showing how a text has changed."""

import html

import streamlit as st

from chartadate.crowd.consensus import word_diff

_MARKUP = {
    "same": "{}",
    "removed": '<del style="background: rgb(213 94 0 / 22%)">{}</del>',
    "added": '<ins style="background: rgb(0 114 178 / 22%)">{}</ins>',
}


def show_changes(old: str, new: str) -> None:
    """The new text with added words underlined and removed ones struck out."""
    changes = (_MARKUP[kind].format(html.escape(text)) for kind, text in word_diff(old, new))
    st.html(f'<div class="charter-text">{"".join(changes)}</div>')
