"""A background job as a page shows it."""

import streamlit as st

from chartadate.access.roles import Role
from chartadate.web.page import enter, reporting
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.jobs import KINDS, cancel_job, latest_job, start_job
from chartadate.workflows.permissions import Access


def show_job(kind: str, access: Access = Role.ARCHIVIST) -> None:
    """Live progress while a job runs, and the cause if it failed. Archivists get the buttons."""
    visit = enter(access)
    job = latest_job(visit.collection, kind)
    if job is None:
        return
    if job.state == "running":
        _progress(kind, access)
    elif job.state == "failed" and visit.actor.role is Role.ARCHIVIST:
        st.error(f"**{KINDS[kind].title} failed.** {escape_markdown(job.error)}")
        if st.button("Restart", key=f"restart-{kind}", icon=":material/restart_alt:"):
            with reporting():
                start_job(*visit, kind, **job.arguments)
                st.rerun()


@st.fragment(run_every=1)
def _progress(kind: str, access: Access) -> None:
    visit = enter(access)
    job = latest_job(visit.collection, kind)
    if job is None or job.state != "running":
        st.rerun()
    archivist = visit.actor.role is Role.ARCHIVIST
    # A step can name a file, and a file's name can give a date away.
    step = (job.step or "Starting") if archivist else KINDS[kind].title
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.progress(min(max(job.share, 0.0), 1.0), f"{escape_markdown(step)}…")
        if archivist and st.button("Cancel", key=f"cancel-{kind}"):
            cancel_job(*visit, kind)
            st.rerun()
