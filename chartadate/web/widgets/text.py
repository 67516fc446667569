"""Showing what people typed as text, and never as markup."""

import html
import re
from datetime import datetime

import streamlit as st

from chartadate.crowd.consensus import word_diff

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji, icons and arrows after it has undone backslash escapes.
_FOUND_AFTER_ESCAPES = re.compile(r":(?=[\w/+-])|(?<=www)\.|@(?=\w)|[<>~-](?=[-=>])", re.IGNORECASE)
_WORD_JOINER = "\u2060"
_MARKUP = {
    "same": "{}",
    "removed": '<del style="background: rgb(213 94 0 / 22%)">{}</del>',
    "added": '<ins style="background: rgb(0 114 178 / 22%)">{}</ins>',
}


def escape_markdown(text: str) -> str:
    """One line of text that reads as typed in a label, a message or any other Markdown."""
    line = _FOUND_AFTER_ESCAPES.sub(rf"\g<0>{_WORD_JOINER}", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def show_text(text: str) -> None:
    """A transcription, with its line breaks, in the font that has the medieval letters."""
    st.html(f'<div class="charter-text">{html.escape(text)}</div>')


def written_day(timestamp: float) -> str:
    day = datetime.fromtimestamp(timestamp)
    return f"{day.day} {day:%B %Y}"


def show_changes(old: str, new: str) -> None:
    """The new text with added words underlined and removed ones struck out."""
    changes = (_MARKUP[kind].format(html.escape(text)) for kind, text in word_diff(old, new))
    st.html(f'<div class="charter-text">{"".join(changes)}</div>')
