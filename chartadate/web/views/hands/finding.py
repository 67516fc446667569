"""Finding a sample's hand, to confirm or reject, and the hands that are known already."""

from collections.abc import Mapping, Sequence

import streamlit as st

from chartadate.access.roles import Role
from chartadate.formats.limits import MEGABYTE
from chartadate.formats.pages import ENDINGS
from chartadate.formats.tables.table import Table
from chartadate.hands.samples import Sample
from chartadate.plots.hands import hands_timeline_figure
from chartadate.web.page import Visit, act, may_edit, reporting
from chartadate.web.views.hands.naming import propose, show_naming, show_verdict
from chartadate.web.views.hands.pickers import choose_charter
from chartadate.web.views.hands.samples import (
    IN_WORDS,
    TOO_SMALL,
    figure_html,
    show_minim_height,
    show_regions,
    show_specimens,
    upload_html,
)
from chartadate.web.widgets.charts import show_chart
from chartadate.web.widgets.listing import counted, page_of
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.dating.cases import LARGEST_UPLOAD
from chartadate.workflows.hands.attribution import (
    KnownHand,
    disputed_matches,
    judge_match,
    list_hands,
    name_hand,
    remove_region,
)
from chartadate.workflows.hands.comparing import Comparison, MeasuredSample, Writing, measure_upload
from chartadate.workflows.hands.index import saved_index
from chartadate.workflows.hands.specimens import located_specimens

SHORT_LIST = 10
MOST_SHOWN = 60
MOST_DISPUTES = 10
CHARTER, UPLOAD = "A charter", "An image of mine"


def show_finding(visit: Visit, comparison: Comparison) -> None:
    left, right = st.columns([1, 2], gap="medium")
    source = visit.actor.role >= Role.VOLUNTEER and left.segmented_control(
        "Start from", [CHARTER, UPLOAD], default=CHARTER, required=True
    )
    with left:
        sought = (_choose_upload if source == UPLOAD else _choose_charter)(visit, comparison)
    if sought:
        with right:
            _show_short_list(visit, comparison, *sought)


def _choose_charter(visit: Visit, comparison: Comparison) -> tuple[Writing, str]:
    """The writing to look for, and its figure."""
    charter_id = choose_charter(comparison.photographed, "sought")
    key = f"sought-sample-{charter_id}"
    if drawn := show_regions(visit, comparison, charter_id, "find-region"):
        st.session_state[key] = drawn.region_id
        st.rerun()
    query = _choose_sample(comparison, charter_id, key)
    sample, names = query.specimen.sample, comparison.known.names
    if query.specimen.minim_height:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_minim_height(visit, comparison, query)
    if may_edit(visit):
        hint = "The name also goes to every charter that you confirm as the same hand."
        show_naming(
            "Name of this hand", [sample], names.get(sample), sorted({*names.values()}), hint
        )
        if sample.region_id:
            st.button("Remove this region", on_click=act, args=(remove_region, sample))
    return query, figure_html(query, names.get(sample, ""))


def _choose_upload(visit: Visit, comparison: Comparison) -> tuple[Writing, str] | None:
    file = st.file_uploader("Image", list(ENDINGS), max_upload_size=LARGEST_UPLOAD // MEGABYTE)
    st.caption("Nothing is added to the collection. If the page has two hands, crop it to one.")
    if file:
        with reporting():
            if st.session_state.get("uploaded", [None])[0] != file.file_id:
                with st.spinner("Measuring the script"):
                    grey, pages = measure_upload(*visit, file.name, file.getvalue())
                figure = upload_html(file.name, grey, pages[0])
                st.session_state["uploaded"] = file.file_id, pages, figure
            _, pages, figure = st.session_state["uploaded"]
            return comparison.place(pages), figure
    return None


def _choose_sample(comparison: Comparison, charter_id: int, key: str) -> MeasuredSample:
    regions = [one for one in comparison.regions if one.charter_id == charter_id]
    samples = comparison.measure([Sample(charter_id), *regions])
    own = {one.specimen.sample.region_id: one for one in samples}
    if st.session_state.get(key) not in own:
        st.session_state[key] = 0
    if len(own) == 1:
        return own[0]

    def title(region_id: int) -> str:
        return own[region_id].specimen.title.rpartition(", ")[2] if region_id else "whole charter"

    chosen = st.pills("Look for the hand of", own, required=True, format_func=title, key=key)
    return own[chosen or 0]


def _show_short_list(visit: Visit, comparison: Comparison, query: Writing, sought: str) -> None:
    if query.vector is None:
        st.info(
            "No handwriting has been measured here. Try a region with three lines of writing "
            "or more, or another charter."
        )
        return
    sample = query.specimen.sample if isinstance(query, MeasuredSample) else None
    count = st.session_state.get(f"listed-{sample}", SHORT_LIST)
    matches = comparison.find(query, count)
    if not matches:
        st.info("There is no other photographed charter to compare this one with.")
        return
    st.subheader("Closest hands")
    st.caption(f"Shown at equal script size. {TOO_SMALL * comparison.too_small}")
    for rank, match in enumerate(matches, 1):
        other = match.specimen.sample
        with st.container(border=True, gap="xsmall", key=f"match-{rank}"):
            found = figure_html(match, comparison.known.names.get(other, ""), f"{rank}. ")
            st.html(f'<div class="hand-pair">{sought}{found}</div>')
            with st.container(horizontal=True, vertical_alignment="center"):
                words = IN_WORDS[comparison.likeness(query, match)]
                if not comparison.too_small:
                    words += f" :gray[· distance {query.distance(match):.2f}]"
                st.markdown(words, width="stretch")
                if sample:
                    show_verdict(visit, comparison.known, sample, other)
    with st.container(horizontal=True):
        if len(matches) == count:
            more = {f"listed-{sample}": count + SHORT_LIST}
            st.button("Show more", on_click=st.session_state.update, args=(more,))
        if sample:
            first = [sample, *(match.specimen.sample for match in matches[:3])]
            change = {"compared": first, "tab": "Compare measures"}
            label = "Compare the closest by measure"
            st.button(label, on_click=st.session_state.update, args=(change,))


def show_known_hands(visit: Visit) -> None:
    hands = {hand.title: hand for hand in list_hands(visit.collection)}
    if not hands:
        st.info(
            "No hand is known yet. Name one or confirm a match under “Find this hand”, "
            "or import a catalogue with a column called hand."
        )
        return
    st.subheader(counted(len(hands), "hand"))
    if may_edit(visit):
        _show_disputes(visit)
    _show_timeline(hands)
    title = st.selectbox(
        "Charters in the hand of",
        hands,
        format_func=lambda title: f"{title} ({len(hands[title].samples):,})",
    )
    _show_hand(visit, hands[title].name, hands[title].samples)


def _show_disputes(visit: Visit) -> None:
    for one, other, same in disputed_matches(visit.collection)[:MOST_DISPUTES]:
        pair = one.sample, other.sample
        fault = (
            "one hand, but have different names" if same else "different hands, but count as one"
        )
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            text = escape_markdown(f"{one.title} and {other.title} were judged to be in {fault}.")
            st.markdown(f":orange[:material/warning:] {text}", width="stretch")
            for label, verdict in (("Keep the verdict", same), ("Take it back", None)):
                arguments = judge_match, *pair, verdict
                st.button(label, f"{label}-{pair}", on_click=propose, args=arguments)


def _show_timeline(hands: Mapping[str, KnownHand]) -> None:
    dated = [hand for hand in hands.values() if hand.dated]
    if not dated:
        st.caption("None of them is in a dated original, so there is no timeline yet.")
        return
    slot = st.container()
    _, shown = page_of(dated, "hands")
    rows = [[hand.title, *charter] for hand in dated for charter in hand.dated]
    with slot:
        show_chart(
            hands_timeline_figure({hand.title: hand.dated for hand in shown}),
            "A dot for each dated original, with a line where its date is a range.",
            "hands-timeline",
            Table(["hand", "id", "year_min", "year_max"], rows),
        )


def _show_hand(visit: Visit, name: str, samples: Sequence[Sample]) -> None:
    index, _ = saved_index(visit.collection)
    found = located_specimens(visit.collection, index, samples[:MOST_SHOWN])
    show_specimens(found)
    if len(found) < len(samples):
        st.caption(f"Photographs of {len(found):,} of the {len(samples):,} are shown.")
    if may_edit(visit):
        with st.form(f"rename-{samples[0]}", border=False):
            row = st.container(horizontal=True, vertical_alignment="bottom")
            hint = "Giving it another hand's name makes the two one."
            new = row.text_input("Name of this hand", name, help=hint, width=320).strip()
            if row.form_submit_button("Rename") and new:
                propose(name_hand, samples, new)
                st.rerun()
