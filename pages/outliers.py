import streamlit as st

from chartadate.access.roles import Role
from chartadate.dating.outliers import Doubt
from chartadate.web.page import enter, page_link
from chartadate.web.views.deciding import show_log
from chartadate.web.widgets.listing import back_to_first_page, counted, offer_table, page_of
from chartadate.web.widgets.markup import show_markup
from chartadate.workflows.archive.decisions import decision_log, decision_table
from chartadate.workflows.archive.outliers import list_outliers, outlier_queues, ranking_for
from chartadate.workflows.overview import overview
from chartadate.workflows.permissions import note_shown

MEANINGS = {
    Doubt.DATE: "Dates that the model, without knowing them, finds least likely. One right date in "
    "ten falls outside the 90% interval too, so the further down, the fewer the real mistakes.",
    Doubt.SCRIPT: "The script and the wording point to different times, as in a later copy or a "
    "forgery.",
    Doubt.CROWD: "The volunteers' guesses and the model point to different times.",
    Doubt.STATED: "The text states a year that differs from the catalogue's by more than one.",
    Doubt.WIDE: "The estimate is too wide to be of much use.",
    Doubt.UNDATED: "Undated charters whose estimate you may accept, the most certain first.",
}

collection, actor = visit = enter(Role.ARCHIVIST)
st.title("Outliers")


def show_queue() -> None:
    if overview(collection).model is None:
        st.info("The queue needs a model to compare the dates with.")
        page_link("model", "Train one on the Model page")
        return
    kinds, meaning = st.container(), st.container()
    tools = st.container(horizontal=True, vertical_alignment="center")
    count = tools.container(width="stretch")
    restart: dict = {"on_change": back_to_first_page, "args": ["queue_page"]}
    settled = tools.toggle(
        "Include settled",
        key="settled",
        help="Charters with a decision, and dated copies and forgeries",
        bind="query-params",
        **restart,
    )
    queues = outlier_queues(collection, actor, settled)
    # Kept in the address by hand, since a bound widget would put its changing count there too.
    st.session_state.setdefault("doubt", Doubt.named(st.query_params.get("queue")) or Doubt.DATE)
    doubt = (
        kinds.pills(
            "Kind of doubt",
            list(Doubt),
            format_func=lambda kind: f"{kind.value} ({len(queues[kind]):,})",
            required=True,
            key="doubt",
            label_visibility="collapsed",
            **restart,
        )
        or Doubt.DATE
    )
    if doubt is not (Doubt.named(st.query_params.get("queue")) or Doubt.DATE):
        st.query_params["queue"] = doubt.name.lower()
    meaning.caption(MEANINGS[doubt])

    queue = queues[doubt]
    count.markdown(f"**{counted(len(queue), 'charter')}**")
    with tools:
        offer_table("All dates, ranked", lambda: ranking_for(collection, actor), "outliers")
    if not queue:
        st.success("Nothing of this kind awaits a decision.")
        return
    table = st.container()
    first, ids = page_of(queue, "queue_page")
    with table:
        rows = list_outliers(collection, actor, ids)
        show_markup("outlier_list.html", "outliers", rows=rows, first=first, doubt=doubt)


def show_decisions() -> None:
    log = decision_log(collection, actor)
    if not log:
        st.info("No decisions yet. Open a charter from the queue to confirm or correct its date.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{counted(len(log), 'decision')}**", width="stretch")
        offer_table("Download the log", lambda: decision_table(collection, actor), "decisions")
    entries = st.container()
    _, shown = page_of(log, "log_page")
    note_shown(collection, actor, [decision.charter_id for decision in shown])
    with entries:
        show_log(visit, shown, with_charters=True)


queue_tab, log_tab = st.tabs(
    ["Queue", "Decisions"], key="tab", on_change="rerun", bind="query-params"
)
if log_tab.open:
    with log_tab:
        show_decisions()
else:
    with queue_tab:
        show_queue()
