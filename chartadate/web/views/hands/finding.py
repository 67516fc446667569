"""Finding a sample's hand, to confirm or reject, and the hands that are known already."""

from collections.abc import Mapping, Sequence

import streamlit as st

from chartadate.formats.tables.table import Table
from chartadate.hands.samples import Sample
from chartadate.plots.hands import hands_timeline_figure
from chartadate.web.page import Visit, act, attempt, may_edit
from chartadate.web.views.hands.pickers import choose_charter
from chartadate.web.views.hands.samples import (
    figure_html,
    in_words,
    show_minim_height,
    show_naming,
    show_regions,
    show_specimens,
)
from chartadate.web.widgets.charts import show_chart
from chartadate.web.widgets.listing import counted, page_of
from chartadate.workflows.hands.attribution import (
    KnownHand,
    judge_match,
    list_hands,
    name_hand,
    remove_region,
)
from chartadate.workflows.hands.comparing import Comparison, MeasuredSample
from chartadate.workflows.hands.index import saved_index
from chartadate.workflows.hands.specimens import located_specimens

SHORT_LIST = 10
VERDICTS = {"Same hand": True, "Another hand": False}
MOST_SHOWN = 60


def show_finding(visit: Visit, comparison: Comparison) -> None:
    left, right = st.columns([1, 2], gap="medium")
    with left:
        charter_id = choose_charter(comparison.photographed, "sought")
        key = f"sought-sample-{charter_id}"
        if drawn := show_regions(visit, comparison, charter_id, "find-region"):
            st.session_state[key] = drawn.region_id
            st.rerun()
        query = _choose_sample(comparison, charter_id, key)
        if query.specimen.minim_height:
            with st.container(horizontal=True, vertical_alignment="center"):
                show_minim_height(visit, comparison, query)
        if may_edit(visit):
            sample = query.specimen.sample
            show_naming(comparison, sample)
            if sample.region_id:
                st.button("Remove this region", on_click=act, args=(remove_region, sample))
    with right:
        _show_short_list(visit, comparison, query)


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


def _show_short_list(visit: Visit, comparison: Comparison, query: MeasuredSample) -> None:
    if query.vector is None:
        st.info(
            "No handwriting has been measured here. Try a region with three lines of writing "
            "or more, or another charter."
        )
        return
    sample, names = query.specimen.sample, comparison.known.names
    count = st.session_state.get(f"listed-{sample}", SHORT_LIST)
    matches = comparison.find(query, count)
    if not matches:
        st.info("There is no other photographed charter to compare this one with.")
        return
    st.subheader("Closest hands")
    st.caption(
        "Shown at equal script size. "
        + (
            "The chances are learnt from the hands already known in this collection."
            if comparison.calibration.probability(0) is not None
            else "Name or confirm a few more hands, and each match will be given a probability."
        )
    )
    sought = figure_html(query, names.get(sample, ""))
    for rank, match in enumerate(matches, 1):
        other = match.specimen.sample
        with st.container(border=True, gap="xsmall", key=f"match-{rank}"):
            found = figure_html(match, names.get(other, ""), f"{rank}. ")
            st.html(f'<div class="hand-pair">{sought}{found}</div>')
            with st.container(horizontal=True, vertical_alignment="center"):
                if likeness := comparison.likeness(query, match):
                    distance = f":gray[· distance {likeness.distance:.2f}]"
                    st.markdown(f"{in_words(likeness)} {distance}", width="stretch")
                _show_verdict(visit, comparison, sample, other)
    with st.container(horizontal=True):
        if len(matches) == count:
            more = {f"listed-{sample}": count + SHORT_LIST}
            st.button("Show more", on_click=st.session_state.update, args=(more,))
        first = [sample, *(match.specimen.sample for match in matches[:3])]
        change = {"compared": first, "tab": "Compare measures"}
        st.button(
            "Compare the closest by measure", on_click=st.session_state.update, args=(change,)
        )


def _show_verdict(visit: Visit, comparison: Comparison, one: Sample, other: Sample) -> None:
    same = comparison.known.verdict(one, other)
    verdict = next((words for words, value in VERDICTS.items() if value == same), None)
    if may_edit(visit):
        key = f"verdict-{one}-{other}-{same}"
        st.segmented_control(
            "Your verdict",
            VERDICTS,
            default=verdict,
            key=key,
            on_change=lambda: act(judge_match, one, other, VERDICTS.get(st.session_state[key])),
            label_visibility="collapsed",
        )
    elif verdict:
        st.badge(f"Judged: {verdict.lower()}", color="green" if same else "gray")


def show_known_hands(visit: Visit) -> None:
    hands = {hand.title: hand for hand in list_hands(visit.collection)}
    if not hands:
        st.info(
            "No hand is known yet. Name one or confirm a match under “Find this hand”, "
            "or import a catalogue with a column called hand."
        )
        return
    st.subheader(counted(len(hands), "hand"))
    _show_timeline(hands)
    title = st.selectbox(
        "Charters in the hand of",
        hands,
        format_func=lambda title: f"{title} ({len(hands[title].samples):,})",
    )
    _show_hand(visit, hands[title].name, hands[title].samples)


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
            if row.form_submit_button("Rename") and new and attempt(name_hand, samples, new):
                st.rerun()
