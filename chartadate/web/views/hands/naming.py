"""Naming hands and judging matches, with a question wherever other names are at stake."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from chartadate.access.roles import Role
from chartadate.errors import ChartadateError
from chartadate.hands.samples import KnownHands, Sample
from chartadate.web.page import Visit, attempt, enter, may_edit
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.hands.attribution import judge_match, name_hand
from chartadate.workflows.hands.conflicts import HandConflictError

VERDICTS = {"Same hand": True, "Another hand": False}


def propose(workflow: Callable[..., Any], *arguments: Any) -> None:
    """A widget's callback. A conflict is kept for `ask_about_conflict`."""

    def call(*visit: Any) -> None:
        try:
            workflow(*visit, *arguments)
        except ChartadateError as error:
            # New keys set the widgets back to what is saved.
            st.session_state["unsaved"] = st.session_state.get("unsaved", 0) + 1
            if not isinstance(error, HandConflictError):
                raise
            st.session_state["conflict"] = error, workflow, arguments

    attempt(call)


def ask_about_conflict() -> None:
    if conflict := st.session_state.pop("conflict", None):
        _ask(*conflict)


@st.dialog("Which do you mean?")
def _ask(error: HandConflictError, workflow: Callable[..., Any], arguments: Sequence[Any]) -> None:
    enter(Role.ARCHIVIST)
    st.write(escape_markdown(str(error)))
    for label, answer in error.answers.items():
        if st.button(escape_markdown(label), width="stretch"):
            propose(workflow, *arguments, answer)
            st.rerun()
    if st.button("Cancel", type="tertiary"):
        st.rerun()


def show_naming(
    label: str, samples: Sequence[Sample], name: str | None, names: Sequence[str], hint: str
) -> None:
    key = f"hand-name-{samples[0]}-{name}-{st.session_state.get('unsaved')}"
    st.selectbox(
        label,
        names,
        names.index(name) if name else None,
        key=key,
        on_change=lambda: propose(name_hand, samples, st.session_state[key] or ""),
        placeholder="Choose a name, or type a new one",
        accept_new_options=True,
        help=hint,
    )


def show_verdict(visit: Visit, known: KnownHands, one: Sample, other: Sample) -> None:
    same = known.verdict(one, other)
    verdict = next((words for words, value in VERDICTS.items() if value == same), None)
    if may_edit(visit):
        key = f"verdict-{one}-{other}-{same}-{st.session_state.get('unsaved')}"
        st.segmented_control(
            "Your verdict",
            VERDICTS,
            default=verdict,
            key=key,
            on_change=lambda: propose(judge_match, one, other, VERDICTS.get(st.session_state[key])),
            label_visibility="collapsed",
        )
    elif verdict:
        st.badge(f"Judged: {verdict.lower()}", color="green" if same else "gray")
