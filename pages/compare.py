import streamlit as st

from chartadate.store.hands import photographed
from chartadate.web.hands.finding import show_finding
from chartadate.web.hands.gallery import use_style
from chartadate.web.hands.known_view import show_known_hands
from chartadate.web.hands.measure_view import show_measures
from chartadate.web.hands.measuring import index_for
from chartadate.web.page import RESULTS, enter
from chartadate.workflows.comparing import Comparison

visit = enter(RESULTS)
use_style()
st.title("Compare hands")

titles = ["Find this hand", "Compare measures", "Known hands"]
finding, measures, known = st.tabs(titles, key="tab", on_change="rerun", bind="query-params")

if known.open:
    with known:
        show_known_hands(visit)
else:
    with measures if measures.open else finding:
        with st.container():
            index = index_for(visit)
        if index:
            with visit.collection.reading() as db:
                charters = photographed(db)
            show = show_measures if measures.open else show_finding
            show(visit, Comparison(visit.collection, index), charters)
