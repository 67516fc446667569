import streamlit as st

from chartadate.dates.spellings import parse_date
from chartadate.features.text.phrases import LONGEST_QUERY, parse_query
from chartadate.formats.tables import table_bytes
from chartadate.store.charters import languages
from chartadate.store.listing import Order, Selection, Status
from chartadate.web.listing import back_to_first_page, counted, indexing, page_of
from chartadate.web.markup import show_markup
from chartadate.web.page import RESULTS, enter, reporting
from chartadate.workflows.search import find_charters, found_table, list_found, places_like

visit = enter(RESULTS)
collection, actor = visit.collection, visit.actor
st.title("Collection")

# Every choice is kept in the address, so that a search can be shared or bookmarked.
shared: dict = {"bind": "query-params", "on_change": back_to_first_page, "args": ["page"]}

with st.container(horizontal=True, vertical_alignment="bottom"):
    query = st.text_input(
        "Search",
        key="q",
        placeholder='Words, "a phrase", the start of a wor*, or an id',
        help="Searches texts and catalogue entries. Medieval spellings count as the same: "
        "u and v, i and j, ae and e, c and k, þ and th, single and double letters, and more.",
        icon=":material/search:",
        max_chars=LONGEST_QUERY,
        **shared,
    )
    exact = st.toggle("Exact spelling", key="exact", **shared)

with collection.reading() as db:
    known_languages = languages(db)
with st.container(horizontal=True):
    box: dict = {"width": 170, **shared}
    dated = st.text_input("Dated", key="dated", placeholder="1300-1350", max_chars=60, **box)
    estimated = st.text_input(
        "Estimated", key="estimated", placeholder="after 1400", max_chars=60, **box
    )
    place = st.text_input("Place", key="place", placeholder="Any", max_chars=100, **box)
    language = (
        st.selectbox("Language", known_languages, None, key="language", placeholder="Any", **box)
        if known_languages
        else None
    )
    statuses = [status.value for status in Status]
    status = st.selectbox("Status", statuses, None, key="status", placeholder="Any", **box)
    order = st.selectbox(
        "Sort by", [order.value for order in Order], key="order", width=220, **shared
    )


with reporting():
    selection = Selection(
        terms=parse_query(query),
        exact=exact,
        dated=parse_date(dated),
        estimated=parse_date(estimated),
        languages=[language] if language else [],
        places=places_like(collection, place),
        status=Status(status) if status else None,
    )
    with indexing() as progress:
        found = find_charters(collection, actor, selection, Order(order), progress)

    if not found:
        st.info(
            "No charter matches. Try fewer words or filters, or end a word with \\*."
            if any([query, dated, estimated, place, language, status])
            else "The collection has no charters yet."
        )
        st.stop()

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{counted(len(found), 'charter')}**", width="stretch")
        st.download_button(
            "Download this list",
            lambda: table_bytes(found_table(collection, actor, found), "csv"),
            "charters.csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    table = st.container()
    _, ids = page_of(found, "page")
    with table:
        rows = list_found(collection, actor, ids, selection)
        show_markup("charter_list.html", "charters", rows=rows)
