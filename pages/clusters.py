import streamlit as st

from chartadate.hands.clustering import ALL_ROUND
from chartadate.web.page import enter, may_edit
from chartadate.web.views.hands import clusters
from chartadate.web.views.hands.measuring import index_for
from chartadate.web.views.hands.naming import ask_about_conflict
from chartadate.web.views.hands.samples import use_style
from chartadate.web.widgets.listing import indexing
from chartadate.workflows.hands.clustering import cluster_hands
from chartadate.workflows.hands.index import page_count
from chartadate.workflows.hands.letterforms import described_hands
from chartadate.workflows.permissions import RESULTS

visit = enter(RESULTS)
use_style()
st.title("Clusters")
st.write(
    "Charters grouped by their writing alone, into as many clusters as the evidence supports. "
    "A cluster may be one scribe, or several who wrote alike."
)

described = described_hands(visit.collection)
counts = described.count(described.charters, described.vocabulary)
forms = {key: form for key, form in described.vocabulary.items() if counts[key].showing}
photographs = page_count(visit.collection) > 0
if not photographs and not forms:
    st.info("There is nothing to group yet. Import photographs, or record some letter-forms.")
    st.stop()

weights = clusters.choose_weights(photographs, forms, may_edit(visit))
index = None
if weights.measures:
    with st.container():
        index = index_for(visit, paper=bool(weights.measures.keys() - {ALL_ROUND}))
    if not index:
        st.stop()
with indexing() as progress:
    clustering = cluster_hands(visit.collection, index, weights, progress)
if clustering is None:
    st.info("Every feature has been left out. Give at least one a weight.")
    st.stop()

clusters.show_summary(visit, clustering)
if weights.letterforms and not any(one.absent for one in described.descriptions.values()):
    st.caption("Letter-forms tell hands apart only once some have been recorded as absent.")
on_map, in_tree = st.tabs(["Map and clusters", "Tree"], key="tab", on_change="rerun")
if in_tree.open:
    with in_tree:
        clusters.show_tree(visit, clustering)
else:
    with on_map:
        if (clicked := clusters.show_map(visit, clustering)) is None:
            clusters.show_clusters(visit, clustering, index, described)
        else:
            st.caption("Double-click the map to see all the clusters again.")
            clusters.show_cluster(visit, clustering, clicked, index, described)
ask_about_conflict()
