from urllib.parse import urlencode

import streamlit as st

from chartadate.access.roles import Role
from chartadate.dating.outliers import Doubt
from chartadate.errors import ChartadateError
from chartadate.web.page import enter, go_to, page_link, shareable_url, show_error
from chartadate.web.server.served import url
from chartadate.web.views.case_wording import particulars
from chartadate.web.views.deciding import show_decision_form, show_log
from chartadate.web.views.explanation import show_estimate, show_evidence
from chartadate.web.views.withdrawing import offer_withdrawal, show_withdrawal
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.archive.decisions import decision_log, summary
from chartadate.workflows.archive.outliers import next_in_queue, outlier_of
from chartadate.workflows.archive.withdrawing import withdrawn_charters
from chartadate.workflows.dating.cases import open_charter
from chartadate.workflows.permissions import RESULTS

collection, actor = visit = enter(RESULTS)
if "id" not in st.query_params:
    go_to("collection")
archivist = actor.role is Role.ARCHIVIST
try:
    case = open_charter(collection, actor, st.query_params["id"])
except ChartadateError as error:
    st.title("Charter")
    withdrawn = {each.reference: each for each in withdrawn_charters(*visit)} if archivist else {}
    if withdrawal := withdrawn.get(st.query_params["id"]):
        st.info("This charter is withdrawn. It is in no list, queue, export or training.")
        with st.container(width=600):
            show_withdrawal(visit, withdrawal)
    else:
        show_error(error)
    page_link("collection", "Search the collection")
    st.stop()

charter = case.charter
assert charter is not None
reference = charter.reference

st.set_page_config(page_title=f"{reference} · chartadate")
st.title(escape_markdown(reference))
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(escape_markdown(particulars(charter)))
    st.space("stretch")
    with st.popover("Share", icon=":material/link:"):
        st.code(shareable_url("charter", id=reference), language=None)
        st.caption("It opens for archivists, and for everyone once the collection is published.")
    st.link_button(
        "Printable report",
        f"{url('report')}?{urlencode({'id': reference})}",
        icon=":material/print:",
    )
    if archivist:
        offer_withdrawal(visit, reference)
    doubt = Doubt.named(st.query_params.get("queue"))
    if archivist and doubt and st.button("Next in the queue", icon=":material/arrow_forward:"):
        if following := next_in_queue(collection, actor, doubt, charter.id):
            go_to("charter", id=following.reference, queue=doubt.name.lower())
        go_to("outliers", queue=doubt.name.lower())

estimate_side, decision_side = (
    st.columns([5, 2], gap="large") if archivist else (st.container(), st.container())
)
with estimate_side:
    doubts = st.container()
    show_estimate(case)
    if outlier := outlier_of(case):
        if reasons := outlier.doubts_about_date:
            doubts.warning("  \n".join(map(escape_markdown, reasons)))
        if outlier.decisions and not archivist:
            doubts.info("  \n".join(escape_markdown(summary(each)) for each in outlier.decisions))

if archivist:
    with decision_side:
        years = case.estimate and case.estimate.years
        with st.container(border=True):
            show_decision_form(visit, charter, years if years and not years.too_uncertain else None)
        show_log(visit, decision_log(collection, actor, charter.id))

show_evidence(case, str(charter.id))

with st.container(horizontal=True):
    if case.pages:
        page_link("compare", "Find charters in the same hand", charter=reference)
    if archivist and case.pages:
        page_link("versions", "Versions of the transcription", charter=reference)
