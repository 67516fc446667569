"""Small pictures of charters and crops, with captions."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from chartadate.hands.samples import Box
from chartadate.store.charters import Charter, Page
from chartadate.web.images import image_url
from chartadate.web.urls import page_url

STYLE = Path(__file__).parents[1] / "static" / "hands.css"


@dataclass(frozen=True)
class Card:
    title: str
    link: str
    note: str
    page: Page | None
    box: Box | None


def use_style() -> None:
    st.html(STYLE)


def show_gallery(cards: Iterable[Card], *, letters: bool = False) -> None:
    figures = []
    for card in cards:
        picture = (
            f'<img src="{html.escape(image_url(card.page, 400, card.box))}" alt="" loading="lazy">'
            if card.page
            else ""
        )
        figures.append(
            f'<a href="{html.escape(card.link)}">{picture}'
            f"<strong>{html.escape(card.title)}</strong><span>{html.escape(card.note)}</span></a>"
        )
    st.html(f'<div class="hand-gallery{" letters" * letters}">{"".join(figures)}</div>')


def charter_link(charter: Charter) -> str:
    return page_url("charter", id=charter.reference)


def particulars(charter: Charter, *more: str) -> str:
    """A charter's date and place, and whatever else there is to say, on one line."""
    date = str(charter.years or "undated")
    if charter.tradition != "original":
        date += f" ({charter.tradition})"
    return " · ".join(filter(None, (date, charter.place, *more)))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
