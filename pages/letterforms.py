import streamlit as st

from chartadate.web.hands.actions import may_edit
from chartadate.web.hands.describing import show_describing
from chartadate.web.hands.gallery import use_style
from chartadate.web.hands.surveying import show_places, show_search, show_spread
from chartadate.web.hands.vocabulary import show_files, show_vocabulary
from chartadate.web.page import RESULTS, enter
from chartadate.workflows.letterform_survey import survey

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
        show_vocabulary(visit, survey(visit.collection))
    elif not (described := survey(visit.collection)).descriptions:
        st.info("No hand has been described yet. Record or import some letter-forms first.")
    elif title == "Search":
        show_search(described)
    elif title == "By place":
        show_places(described)
    else:
        show_spread(visit, described)
