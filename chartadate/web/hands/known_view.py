"""The hands that are known, on a timeline with their dated charters."""

from collections.abc import Mapping, Sequence

import streamlit as st

from chartadate.formats.tables import Table
from chartadate.hands.samples import Sample
from chartadate.plots.hands import timeline_figure
from chartadate.web.charts import show_chart
from chartadate.web.hands.actions import attempt, may_edit
from chartadate.web.hands.gallery import show_specimens
from chartadate.web.listing import counted, page_of
from chartadate.web.page import Visit
from chartadate.workflows.attribution import KnownHand, list_hands, name_hand
from chartadate.workflows.comparing import located_specimens
from chartadate.workflows.hand_index import saved_index

MOST_SHOWN = 60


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
            timeline_figure({hand.title: hand.dated for hand in shown}),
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
