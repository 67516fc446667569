import streamlit as st

from chartadate.store.hands import page_total
from chartadate.web.hands.actions import may_edit
from chartadate.web.hands.classes import show_class, show_classes, show_map, show_summary, show_tree
from chartadate.web.hands.gallery import use_style
from chartadate.web.hands.measuring import index_for
from chartadate.web.hands.weights import choose_weights
from chartadate.web.listing import indexing
from chartadate.web.page import RESULTS, enter
from chartadate.workflows.clustering import ALL_ROUND, divide
from chartadate.workflows.letterform_survey import survey

visit = enter(RESULTS)
use_style()
st.title("Clusters")
st.write(
    "Charters grouped by their writing alone, into as many classes as the evidence supports. "
    "A class may be one scribe, or several who wrote alike."
)

described = survey(visit.collection)
counts = described.count(described.charters, described.vocabulary)
forms = {key: form for key, form in described.vocabulary.items() if counts[key].showing}
with visit.collection.reading() as db:
    photographs = page_total(db) > 0
if not photographs and not forms:
    st.info("There is nothing to group yet. Import photographs, or record some letter-forms.")
    st.stop()

weights = choose_weights(photographs, forms, may_edit(visit))
index = None
if weights.measures:
    with st.container():
        index = index_for(visit, paper=bool(weights.measures.keys() - {ALL_ROUND}))
    if not index:
        st.stop()
with indexing() as progress:
    division = divide(visit.collection, index, weights, progress)
if division is None:
    st.info("Every feature has been left out. Give at least one a weight.")
    st.stop()

show_summary(visit, division)
on_map, in_tree = st.tabs(["Map and classes", "Tree"], key="tab", on_change="rerun")
if in_tree.open:
    with in_tree:
        show_tree(visit, division)
else:
    with on_map:
        if (clicked := show_map(visit, division)) is None:
            show_classes(visit, division, index, described)
        else:
            st.caption("Double-click the map to see all the classes again.")
            show_class(visit, division, clicked, index, described)
