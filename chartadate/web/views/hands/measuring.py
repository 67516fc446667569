"""Getting a page the index of hands: at once if it is quick, else by a background job."""

import streamlit as st

from chartadate.access.roles import OPERATOR
from chartadate.hands.index import HandIndex
from chartadate.web.page import Visit, may_edit, reporting
from chartadate.web.widgets.jobs import show_job
from chartadate.workflows.hands.clustering import lacking_paper_measures
from chartadate.workflows.hands.index import current_index, page_count, saved_index
from chartadate.workflows.jobs import latest_job, start_job
from chartadate.workflows.permissions import RESULTS

# So few pages are measured sooner than a job's process starts.
PAGES_WHILE_WAITING = 40


def index_for(visit: Visit, paper: bool = False) -> HandIndex | None:
    """The best index there is; with `paper`, one whose five measures are as good as ready.

    Where there is none, the page has been told why.
    """
    index, current = saved_index(visit.collection)
    if paper and index and lacking_paper_measures(visit.collection, index) > PAGES_WHILE_WAITING:
        _measure_in_background(visit, paper)
        return None
    if not current:
        pages = page_count(visit.collection)
        if not pages:
            st.info("No charter has a photograph yet. Import some to compare their hands.")
            return None
        if pages <= PAGES_WHILE_WAITING:
            with st.spinner("Measuring the script"):
                index, current = current_index(visit.collection), True
        else:
            _measure_in_background(visit, paper)
            st.caption(
                "New photographs are left out until they have been measured."
                if index
                else "The photographs are measured once. You can leave this page meanwhile."
            )
    if index and not index.ids and current:
        st.info("No handwriting was found on any of the photographs.")
    return index if index and index.ids else None


def _measure_in_background(visit: Visit, paper: bool) -> None:
    """Start the job and show its progress. One that was cancelled or failed waits to be asked."""
    job = latest_job(visit.collection, "hands")
    asked = (
        job is not None
        and job.state == "cancelled"
        and may_edit(visit)
        and st.button("Measure the photographs")
    )
    if job is None or job.state == "done" or asked:
        # It only fills the cache, so any reader of the page may set it going.
        with reporting():
            start_job(visit.collection, OPERATOR, "hands", paper=paper)
    show_job("hands", RESULTS)
