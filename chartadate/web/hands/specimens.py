"""One sample of writing on screen: at a standard script size, with its name and minim height."""

import base64
import html
import io

import streamlit as st
from PIL import Image

from chartadate.crowd.roles import Role
from chartadate.hands.measures import MINIM_HEIGHT
from chartadate.hands.samples import Crop, Sample
from chartadate.store.charters import pages_of
from chartadate.web.hands.actions import act, attempt, may_edit
from chartadate.web.hands.gallery import charter_link, particulars
from chartadate.web.hands.pickers import choose_page, draw_box
from chartadate.web.images import image_url
from chartadate.web.page import Visit, enter, reporting
from chartadate.workflows.attribution import add_region, correct_minim_height, name_hand
from chartadate.workflows.comparing import Comparison, Likeness, Measured

# In the screen's pixels: a minim's height, and the most that a window shows.
SHOWN_MINIM = 13
WINDOW = (720, 190)


def figure_html(one: Measured, hand: str = "", prefix: str = "") -> str:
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
        f"</a></strong><br>{html.escape(particulars(specimen.charter, hand))}</figcaption></figure>"
    )


def in_words(likeness: Likeness) -> str:
    """Markdown. The chance of one hand where that is known, else how unusual the likeness is."""
    if (chance := likeness.probability) is not None:
        shown = "Over 99%" if chance > 0.99 else "Under 1%" if chance < 0.01 else f"{chance:.0%}"
        return f"**{shown}** likely the same hand"
    if likeness.as_close is None:
        return "No figure can be given for two regions"
    if likeness.as_close > 0.4:
        return "No closer than most pairs"
    return f"**1 pair in {float(f'{1 / likeness.as_close:.2g}'):,.0f}** is as close"


def show_regions(visit: Visit, comparison: Comparison, charter_id: int, key: str) -> Sample | None:
    """A charter's photograph with its regions. Returns the region that was just drawn."""
    with visit.collection.reading() as db:
        pages = pages_of(db, [charter_id])[charter_id]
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
            return add_region(visit.collection, visit.actor, charter_id, Crop(page.image_hash, box))
    return None


def show_naming(comparison: Comparison, sample: Sample) -> None:
    name = comparison.known.names.get(sample)
    names = sorted(set(comparison.known.names.values()))
    key = f"hand-name-{sample}-{name}"
    st.selectbox(
        "Name of this hand",
        names,
        names.index(name) if name else None,
        key=key,
        on_change=lambda: act(name_hand, [sample], st.session_state[key] or ""),
        placeholder="Choose a name, or type a new one",
        accept_new_options=True,
        help="The name also goes to every charter that you confirm as the same hand.",
    )


def show_minim_height(visit: Visit, comparison: Comparison, one: Measured) -> None:
    how = "set by hand" if one.corrected else "found automatically"
    st.caption(f"Minims {one.specimen.minim_height:.1f} pixels high, {how}.", width="stretch")
    key = f"minim-{one.specimen.sample}"
    if may_edit(visit) and st.button("Adjust", key, type="tertiary", icon=":material/height:"):
        _correct_minim_height(comparison, one)


@st.dialog("Height of a minim", width="medium")
def _correct_minim_height(comparison: Comparison, one: Measured) -> None:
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


def _show_thresholded(comparison: Comparison, one: Measured) -> None:
    picture = comparison.paper_measures(one).picture
    top, left = max(len(picture) - 130, 0) // 2, max(picture.shape[1] - WINDOW[0], 0) // 2
    content = io.BytesIO()
    Image.fromarray(picture[top : top + 130, left : left + WINDOW[0]]).save(content, "PNG")
    source = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
    st.html(
        f'<div class="hand-ruled" style="--minim:{MINIM_HEIGHT}px">'
        f'<img src="{source}" alt="The writing in black and white"></div>'
    )
