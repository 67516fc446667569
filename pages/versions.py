from datetime import datetime

import streamlit as st

from chartadate.access.roles import Role
from chartadate.crowd.versions import Version, VersionKind
from chartadate.store.people.accounts import former_name
from chartadate.web.page import enter, page_link, reporting
from chartadate.web.widgets.listing import back_to_first_page, page_of
from chartadate.web.widgets.text import escape_markdown, show_changes, show_text, written_day
from chartadate.workflows.desk import reviewing
from chartadate.workflows.desk.reviewing import History

DEEDS = {
    VersionKind.SUBMITTED: "Transcribed",
    VersionKind.SECOND_READING: "Transcribed afresh",
    VersionKind.APPROVED: "Approved",
    VersionKind.CORRECTED: "Corrected and approved",
    VersionKind.RETURNED: "A transcription returned",
    VersionKind.RESTORED: "An earlier text restored",
    VersionKind.SENT_BACK: "Sent back for transcription",
    VersionKind.SEND_BACK_CANCELLED: "No longer sent back",
}

visit = enter(Role.ARCHIVIST)


def heading(version: Version) -> str:
    by = ""
    if version.account_id:
        author = escape_markdown(version.author) or former_name(version.account_id)
        by = f" by {author}{' (blocked)' * version.blocked}{', then undone' * version.undone}"
    when = f"{written_day(version.created_at)}, {datetime.fromtimestamp(version.created_at):%H:%M}"
    return f"**{DEEDS[version.kind]}**{by} · {when}"


def show_version(history: History, words: str, text: str, version: Version | None = None) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(words, width="stretch")
            key = version.id if version else None
            if text and key and key not in history.usable:
                st.badge("Does not count", color="gray")
            elif text and text == history.text:
                st.badge("As in use", color="green")
            elif text and st.button("Go back to this text", key=f"restore-{key}"):
                with reporting():
                    reviewing.restore(*visit, history.charter.id, key)
                    st.rerun()
        if version and version.note:
            st.caption(f"Note: {escape_markdown(version.note)}")
        if text and text != history.text:
            show_changes(history.text, text)


def pick() -> None:
    st.query_params["charter"] = st.session_state["picked_charter"] or ""
    back_to_first_page("page")


st.title("Versions")
recent = reviewing.recently_changed(*visit)
reference = st.query_params.get("charter") or next(iter(recent), None)
st.session_state["picked_charter"] = reference
st.selectbox(
    "Charter",
    list(dict.fromkeys([reference, *recent])) if reference else [],
    key="picked_charter",
    on_change=pick,
    accept_new_options=True,
    placeholder="Type a charter's id",
    help="Those worked on most recently are listed. Type an id for any other.",
    width=400,
)
if not reference:
    st.write("Every transcription and review is kept. They will be here once volunteers begin.")
    st.stop()
st.query_params["charter"] = reference
history = reviewing.history_of(*visit, reference)
if history is None:
    st.warning(f"There is no charter with the id {escape_markdown(reference)}.")
    st.stop()

earlier, present = st.columns([3, 2], gap="large")
with present:
    st.subheader("The text in use")
    page_link("charter", "Open the charter →", id=reference)
    show_text(history.text or "None yet.")
with earlier:
    st.subheader("History")
    st.caption("Each version's own words are underlined, and those that it lacks are struck out.")
    for version in page_of(history.versions[::-1], "page")[1]:
        show_version(history, heading(version), version.text, version)
    if history.catalogue_text:
        show_version(history, "**The catalogue's text**", history.catalogue_text)
