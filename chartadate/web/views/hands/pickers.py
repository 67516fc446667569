"""Choosing charters, a page, and a box on that page."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import streamlit as st

from chartadate.hands.samples import WHOLE_PAGE, Box
from chartadate.store.charters import Page
from chartadate.web.widgets.components import asset, component
from chartadate.web.widgets.images import image_url

MOST_LISTED = 2000

_FILES = "region_picker.js", "region_picker.css"
_picker = component("region_picker", *_FILES, html=asset("region_picker.html"), isolate_styles=True)


def draw_box(
    page: Page,
    hint: str,
    key: str,
    marks: Iterable[tuple[Box, str]] = (),
    *,
    within: Box = WHOLE_PAGE,
    drawable: bool = True,
) -> Box | None:
    """Show the page, or the part `within`, and return the box just drawn, as shares of the page."""
    left, top, wide, high = within
    region = None if within == WHOLE_PAGE else within
    data = {
        "source": image_url(page, 1200, region),
        "closeSource": image_url(page, 2400, region),
        "aspect": f"{wide * page.width} / {high * page.height}",
        "hint": hint,
        "drawable": drawable,
        "marks": [
            {"box": [(x - left) / wide, (y - top) / high, w / wide, h / high], "title": title}
            for (x, y, w, h), title in marks
        ],
    }
    drawn = _picker(data=data, key=key, on_drawn_change=lambda: None).drawn
    if not drawn:
        return None
    x, y, width, height = map(float, drawn)
    return left + x * wide, top + y * high, width * wide, height * high


def choose_page(pages: Sequence[Page], key: str) -> Page:
    if len(pages) == 1:
        return pages[0]
    return st.selectbox("Page", pages, format_func=lambda page: f"Page {page.position}", key=key)


def short_list(references: Mapping[int, str], keep: Iterable[int], key: str) -> list[int]:
    """Charters to offer. Where there are too many for a list, a search box narrows them."""
    if len(references) <= MOST_LISTED:
        return list(references)
    wanted = st.text_input(
        "Narrow the list",
        placeholder=f"Part of an id, among {len(references):,} charters",
        key=f"{key}-narrowed",
    )
    wanted = wanted.strip().casefold()
    found = (one for one, reference in references.items() if wanted in reference.casefold())
    kept = (one for one in keep if one in references)
    return list(dict.fromkeys([*kept, *islice(found, MOST_LISTED)]))


def choose_charter(references: Mapping[int, str], key: str, label: str = "Charter") -> int:
    """One of the charters, at first the one that the address names."""
    if st.session_state.get(key) not in references:
        asked = st.query_params.get("charter")
        named = (one for one, reference in references.items() if reference == asked)
        st.session_state[key] = next(named, next(iter(references)))
    options = short_list(references, [st.session_state[key]], key)
    return st.selectbox(
        label, options, format_func=references.__getitem__, key=key, persist_state="page"
    )
