"""Samples of writing on screen: small in a gallery, or at one script size with their controls."""

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import streamlit as st
from PIL import Image

from chartadate.access.roles import Role
from chartadate.arrays import Grey
from chartadate.formats.images import encoded
from chartadate.formats.traditions import Tradition
from chartadate.hands.likeness import FEWEST_CHARTERS, Likeness
from chartadate.hands.measures import MINIM_HEIGHT
from chartadate.hands.samples import Box, Crop, Sample
from chartadate.image.facts import PageFeatures, facts_of
from chartadate.store.charters import Charter, Page
from chartadate.web.page import Visit, act, attempt, enter, may_edit, reporting
from chartadate.web.server.served import page_url
from chartadate.web.views.hands.pickers import choose_page, draw_box
from chartadate.web.widgets.components import asset
from chartadate.web.widgets.images import image_url
from chartadate.web.widgets.markup import embedded
from chartadate.workflows.hands.attribution import add_region, correct_minim_height
from chartadate.workflows.hands.comparing import Comparison, MeasuredSample
from chartadate.workflows.hands.specimens import Specimen, pages_of_charter

# In the screen's pixels: a minim's height, and the most that a window shows.
SHOWN_MINIM = 13
WINDOW = (720, 190)
# A thumbnail's width: in minim heights, or where they are unknown as a share of the page.
DETAIL_MINIMS = 22
DETAIL_SHARE = 0.3
IN_WORDS = {
    Likeness.LIKELY: "**Likely** the same hand",
    Likeness.POSSIBLE: "**Possibly** the same hand",
    Likeness.UNLIKELY: "Unlikely to be the same hand",
    Likeness.TOO_LITTLE_WRITING: "Too little writing to tell",
}
TOO_SMALL = (
    "The collection is too small to measure distances in, or to call a match likely. "
    f"That takes {FEWEST_CHARTERS} photographed charters."
)


def figure_html(one: MeasuredSample, hand: str = "", prefix: str = "") -> str:
    """The sample's writing, scaled so that its minims are as high as every other sample's."""
    specimen, page = one.specimen, one.specimen.page
    scale = (
        SHOWN_MINIM / specimen.minim_height if one.vector is not None else WINDOW[0] / page.width
    )
    box = specimen.detail(WINDOW[0] / scale, WINDOW[1] / scale)
    source = html.escape(image_url(page, 1200, box))
    size = f"width:{box[2] * page.width * scale:.0f}px;height:{box[3] * page.height * scale:.0f}px"
    title, link = html.escape(specimen.title), html.escape(charter_link(specimen.charter))
    return (
        f'<figure><div class="hand-window"><img src="{source}" style="{size}" loading="lazy" '
        f'alt="Writing from {title}"></div><figcaption><strong>{prefix}<a href="{link}">{title}'
        f"</a></strong><br>{html.escape(caption_of(specimen.charter, hand))}</figcaption></figure>"
    )


def upload_html(name: str, grey: Grey, features: PageFeatures) -> str:
    """The same for a page that the collection does not hold."""
    facts, picture = facts_of(features), Image.fromarray(grey)
    scale, box = SHOWN_MINIM / facts.minim_height, []
    for centre, whole, shown in zip(
        (facts.centre_x, facts.centre_y), picture.size, WINDOW, strict=True
    ):
        size = min(round(shown / scale), whole)
        start = min(max(round(centre * whole - size / 2), 0), whole - size)
        box.append((start, start + size))
    (left, right), (top, bottom) = box
    source = embedded(encoded(picture.crop((left, top, right, bottom)), "JPEG", quality=85))
    return (
        f'<figure><div class="hand-window"><img src="{source}" alt="The uploaded writing" '
        f'style="width:{(right - left) * scale:.0f}px"></div><figcaption><strong>'
        f"{html.escape(name)}</strong><br>not in the collection</figcaption></figure>"
    )


def show_regions(visit: Visit, comparison: Comparison, charter_id: int, key: str) -> Sample | None:
    """A charter's photograph with its regions. Returns the region that was just drawn."""
    pages = pages_of_charter(visit.collection, charter_id)
    page = choose_page(pages, f"{key}-page-{charter_id}")
    regions = comparison.measure(
        [one for one in comparison.regions if one.charter_id == charter_id]
    )
    marks = [
        (one.specimen.box, one.specimen.title.rpartition(", ")[2])
        for one in regions
        if one.specimen.page == page
    ]
    hint = "Two hands on the page? Drag a box round one." * may_edit(visit)
    if box := draw_box(page, hint, key, marks, drawable=may_edit(visit)):
        with reporting():
            return add_region(*visit, charter_id, Crop(page.image_hash, box))
    return None


def show_minim_height(visit: Visit, comparison: Comparison, one: MeasuredSample) -> None:
    how = "set by hand" if one.corrected else "found automatically"
    st.caption(f"Minims {one.specimen.minim_height:.1f} pixels high, {how}.", width="stretch")
    key = f"minim-{one.specimen.sample}"
    if may_edit(visit) and st.button("Adjust", key, type="tertiary", icon=":material/height:"):
        _correct_minim_height(comparison, one)


@st.dialog("Height of a minim", width="medium")
def _correct_minim_height(comparison: Comparison, one: MeasuredSample) -> None:
    enter(Role.ARCHIVIST)
    page, sample, minim = one.specimen.page, one.specimen.sample, one.specimen.minim_height
    field = f"minim-pixels-{sample}-{minim}"
    close = one.specimen.detail(36 * minim, 11 * minim)
    hint = "Drag a box from the top to the foot of an m, n or u."
    if box := draw_box(page, hint, "minim-box", within=close):
        st.session_state[field] = round(box[3] * page.height, 1)
    start = st.session_state.get(field, round(minim, 1))
    label = "Height in the photograph's pixels"
    pixels = st.number_input(label, value=start, step=0.5, format="%.1f", key=f"{field}-{start}")
    st.caption("As it is measured now. A minim should just span two of the lines.")
    _show_thresholded(comparison, one)
    with st.container(horizontal=True):
        if st.button("Save", type="primary") and attempt(correct_minim_height, sample, pixels):
            st.rerun()
        if one.corrected and st.button("Back to automatic"):
            act(correct_minim_height, sample, None)
            st.rerun()


def _show_thresholded(comparison: Comparison, one: MeasuredSample) -> None:
    picture = comparison.paper_measures(one).picture
    top, left = max(len(picture) - 130, 0) // 2, max(picture.shape[1] - WINDOW[0], 0) // 2
    part = Image.fromarray(picture[top : top + 130, left : left + WINDOW[0]])
    source = embedded(encoded(part, "PNG"), "png")
    st.html(
        f'<div class="hand-ruled" style="--minim:{MINIM_HEIGHT}px">'
        f'<img src="{source}" alt="The writing in black and white"></div>'
    )


@dataclass(frozen=True)
class Card:
    title: str
    link: str
    note: str
    page: Page | None
    box: Box | None


def use_style() -> None:
    st.html(f"<style>{asset('hands.css')}</style>")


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
        note = caption_of(one.charter, (notes or {}).get(one.sample, ""))
        link = page_url("compare", charter=one.charter.reference)
        cards.append(Card(one.title, link, note, one.page, box))
    show_gallery(cards)


def charter_link(charter: Charter) -> str:
    return page_url("charter", id=charter.reference)


def caption_of(charter: Charter, *more: str) -> str:
    """A charter's date and place, and whatever else there is to say, on one line."""
    date = str(charter.years or "undated")
    if charter.tradition is not Tradition.ORIGINAL:
        date += f" ({charter.tradition})"
    return " · ".join(filter(None, (date, charter.place, *more)))


def card_of(charter: Charter, note: str, page: Page | None = None, box: Box | None = None) -> Card:
    return Card(charter.reference, charter_link(charter), caption_of(charter, note), page, box)
