import streamlit as st

from chartadate.dates.spellings import parse_date
from chartadate.store.archive.listing import CharterStatus, ListOrder
from chartadate.text.phrases import LONGEST_QUERY, parse_query
from chartadate.web.page import enter, may_edit, reporting
from chartadate.web.views.withdrawing import show_withdrawn
from chartadate.web.widgets import listing
from chartadate.web.widgets.markup import show_markup
from chartadate.workflows.archive import search
from chartadate.workflows.archive.search import Search
from chartadate.workflows.overview import languages_and_places
from chartadate.workflows.permissions import RESULTS

collection, actor = visit = enter(RESULTS)
st.title("Collection")

# Every choice is kept in the address, so that a search can be shared or bookmarked.
shared: dict = {"bind": "query-params", "on_change": listing.back_to_first_page, "args": ["page"]}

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

known_languages = languages_and_places(collection)[0]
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
    statuses = [status.value for status in CharterStatus]
    status = st.selectbox("Status", statuses, None, key="status", placeholder="Any", **box)
    order = st.selectbox(
        "Sort by", [order.value for order in ListOrder], key="order", width=220, **shared
    )


results = st.container()
if may_edit(visit):
    show_withdrawn(visit)
with results, reporting():
    selection = Search(
        terms=parse_query(query),
        exact=exact,
        dated=parse_date(dated),
        estimated=parse_date(estimated),
        languages=[language] if language else [],
        places=search.places_like(collection, place),
        status=CharterStatus(status) if status else None,
    )
    with listing.indexing() as progress:
        found = search.find_charters(collection, actor, selection, ListOrder(order), progress)

    if not found:
        st.info(
            "No charter matches. Try fewer words or filters, or end a word with \\*."
            if any([query, dated, estimated, place, language, status])
            else "The collection has no charters yet."
        )
        st.stop()

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{listing.counted(len(found), 'charter')}**", width="stretch")
        listing.offer_table(
            "Download this list", lambda: search.found_table(collection, actor, found), "charters"
        )
    table = st.container()
    _, ids = listing.page_of(found, "page")
    with table:
        rows = search.list_found(collection, actor, ids, selection)
        show_markup("charter_list.html", "charters", rows=rows)
