import streamlit as st

from chartadate.web.page import enter
from chartadate.web.views.hands.finding import show_finding, show_known_hands
from chartadate.web.views.hands.measures import show_measures
from chartadate.web.views.hands.measuring import index_for
from chartadate.web.views.hands.naming import ask_about_conflict
from chartadate.web.views.hands.samples import use_style
from chartadate.workflows.hands.comparing import Comparison
from chartadate.workflows.permissions import RESULTS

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
            show = show_measures if measures.open else show_finding
            show(visit, Comparison(visit.collection, index))
ask_about_conflict()
