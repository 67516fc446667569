"""Small pictures of charters and crops, with captions."""

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from chartadate.hands.samples import Box, Sample
from chartadate.store.charters import Charter, Page
from chartadate.web.images import image_url
from chartadate.web.urls import page_url
from chartadate.workflows.attribution import Specimen

STYLE = Path(__file__).parents[1] / "static" / "hands.css"
# A thumbnail's width: in minim heights, or where they are unknown as a share of the page.
DETAIL_MINIMS = 22
DETAIL_SHARE = 0.3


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


def show_specimens(
    specimens: Iterable[Specimen], notes: Mapping[Sample, str] | None = None
) -> None:
    """A detail of each, which leads to the search for its hand."""
    cards = []
    for one in specimens:
        width = DETAIL_MINIMS * one.minim_height or DETAIL_SHARE * one.page.width
        box = one.detail(width, width / 2)
        note = particulars(one.charter, (notes or {}).get(one.sample, ""))
        link = page_url("compare", charter=one.charter.reference)
        cards.append(Card(one.title, link, note, one.page, box))
    show_gallery(cards)


def charter_link(charter: Charter) -> str:
    return page_url("charter", id=charter.reference)


def particulars(charter: Charter, *more: str) -> str:
    """A charter's date and place, and whatever else there is to say, on one line."""
    date = str(charter.years or "undated")
    if charter.tradition != "original":
        date += f" ({charter.tradition})"
    return " · ".join(filter(None, (date, charter.place, *more)))
