"""The archivist's decision form, and the log with its Undo buttons."""

from collections.abc import Callable, Sequence

import streamlit as st

from chartadate.dates.ranges import YearEstimate
from chartadate.formats.traditions import Tradition
from chartadate.store.archive.decisions import Decision, DecisionKind
from chartadate.store.charters import Charter
from chartadate.web.page import Visit, page_link, reporting
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.archive import decisions
from chartadate.workflows.archive.decisions import LONGEST_DATE, LONGEST_NOTE


def show_decision_form(visit: Visit, charter: Charter, estimated: YearEstimate | None) -> None:
    # A decision applies to what was on screen when the button was pressed, one run ago.
    seen, seen_estimate = st.session_state.get("seen", (charter, estimated))
    if seen.id != charter.id:
        seen, seen_estimate = charter, estimated
    st.session_state["seen"] = charter, estimated

    # A new key empties the form after a decision. After a refusal, what was typed stays.
    key = f"{charter.id}-{st.session_state.get('decisions-made', 0)}"
    choices = _choices(charter, estimated)
    kind = st.radio("Decision", choices, format_func=choices.__getitem__, key=f"kind-{key}")
    with st.form(f"decision-{key}", border=False):
        decide = _fields(visit, seen, seen_estimate, kind, key)
        label = "Note, which volunteers will read" if kind is DecisionKind.SEND_BACK else "Note"
        note = st.text_area(
            label, placeholder="Your grounds", max_chars=LONGEST_NOTE, height=80, key=f"note-{key}"
        )
        if st.form_submit_button("Record decision", type="primary"):
            with reporting():
                decide(note)
                st.session_state["decisions-made"] = st.session_state.get("decisions-made", 0) + 1
                st.rerun()


def _choices(charter: Charter, estimated: YearEstimate | None) -> dict[DecisionKind, str]:
    dated = charter.years is not None
    offered = [
        (DecisionKind.CONFIRM, "Confirm the date", dated),
        (DecisionKind.ACCEPT, "Accept the estimate", estimated and not dated),
        (DecisionKind.CORRECT, "Correct the date" if dated else "Give it a known date", True),
        (
            DecisionKind.BOUND,
            "Change the known bound" if charter.bound else "Add a known bound",
            True,
        ),
        (DecisionKind.TRADITION, "Mark as copy, forgery or original", True),
        (DecisionKind.SEND_BACK, "Send back for transcription", charter.page_count),
    ]
    return {kind: label for kind, label, applies in offered if applies}


def _fields(
    visit: Visit, seen: Charter, estimated: YearEstimate | None, kind: DecisionKind, key: str
) -> Callable[[str], int]:
    """Draw what this kind of decision needs. Return what records it, given the note."""
    about = *visit, seen
    if kind is DecisionKind.CORRECT:
        date = st.text_input(
            "Right date",
            placeholder="1523, or 1520-1525",
            help="The next training learns from it. Type *undated* to withdraw a date.",
            max_chars=LONGEST_DATE,
            key=f"date-{key}",
        )
        return lambda note: decisions.correct_date(*about, date, note)
    if kind is DecisionKind.BOUND:
        bound = st.text_input(
            "Known bound",
            placeholder="after 1319, or 1319-1343",
            help="It confines this charter's estimate and never trains. Leave it empty to lift it.",
            max_chars=LONGEST_DATE,
            key=f"bound-{key}",
        )
        return lambda note: decisions.set_bound(*about, bound, note)
    if kind is DecisionKind.TRADITION:
        others = [tradition for tradition in Tradition if tradition != seen.tradition]
        tradition = st.radio(
            "It is", others, format_func=str.capitalize, horizontal=True, key=f"tradition-{key}"
        )
        st.caption("Only originals train the model.")
        return lambda note: decisions.mark_tradition(*about, tradition, note)
    if kind is DecisionKind.ACCEPT and estimated and (years := estimated.interval):
        st.caption(f"Records {estimated.likely}, the 90% interval. The model never learns from it.")
        return lambda note: decisions.accept_estimate(*about, years, note)
    if kind is DecisionKind.SEND_BACK:
        return lambda note: decisions.send_back(*about, note)
    return lambda note: decisions.confirm_date(*about, note)


def show_log(visit: Visit, log: Sequence[Decision], with_charters: bool = False) -> None:
    for decision in log:
        with st.container(horizontal=True, vertical_alignment="center", wrap=with_charters):
            if with_charters:
                with st.container(width=170):
                    page_link("charter", escape_markdown(decision.reference), id=decision.reference)
            st.markdown(_entry(decision), width="stretch")
            if not decision.undone_at and st.button("Undo", key=f"undo-{decision.id}"):
                with reporting():
                    decisions.undo(*visit, decision.id)
                    st.rerun()


def _entry(decision: Decision) -> str:
    what = escape_markdown(decisions.summary(decision))
    signature = f"{decision.author}, {decisions.moment(decision.decided_at)}"
    if decision.undone_at:
        signature += f". Undone by {decision.undone_by}, {decisions.moment(decision.undone_at)}"
    elif decision.lapsed:
        signature += ". No longer in force"
    lines = [
        f"~~{what}~~" if decision.undone_at else what if decision.lapsed else f"**{what}**",
        escape_markdown(decision.note),
        f":small[{escape_markdown(signature)}]",
    ]
    return "  \n".join(filter(None, lines))
