import streamlit as st

from chartadate.web.page import enter, may_edit
from chartadate.web.views.hands.describing import show_describing
from chartadate.web.views.hands.letterform_counts import show_places, show_search, show_spread
from chartadate.web.views.hands.samples import use_style
from chartadate.web.views.hands.vocabulary import show_files, show_vocabulary
from chartadate.workflows.hands.letterforms import described_hands
from chartadate.workflows.permissions import RESULTS

visit = enter(RESULTS)
use_style()
st.title("Letter-forms")
st.write(
    "Describe each hand by the shapes of its letters, then see who shares them, when and where."
)

titles = ["Describe", "Search", "By place", "One form", "Vocabulary"]
titles += ["Import and export"] * may_edit(visit)
tabs = st.tabs(titles, key="tab", on_change="rerun", bind="query-params")
title, tab = next((title, tab) for title, tab in zip(titles, tabs, strict=True) if tab.open)

with tab:
    if title == "Describe":
        show_describing(visit)
    elif title == "Import and export":
        show_files(visit)
    elif title == "Vocabulary":
        show_vocabulary(visit, described_hands(visit.collection))
    elif not (described := described_hands(visit.collection)).descriptions:
        st.info("No hand has been described yet. Record or import some letter-forms first.")
    elif title == "Search":
        show_search(described)
    elif title == "By place":
        show_places(described)
    else:
        show_spread(visit, described)
