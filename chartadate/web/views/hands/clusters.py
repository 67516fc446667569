"""The clusters of hands: the features to go by, a map, a tree, and each cluster's members."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from chartadate.formats.tables.table import Table
from chartadate.hands.clustering import (
    ALL_ROUND,
    MOST_WEIGHT,
    SCRIPT_MEASURES,
    Clustering,
    Driver,
    Weights,
)
from chartadate.hands.index import HandIndex
from chartadate.hands.layout import ward_tree
from chartadate.hands.letterforms import Letterform
from chartadate.hands.samples import Sample
from chartadate.plots.hands import map_figure, tree_figure
from chartadate.plots.style import COLOURS
from chartadate.web.page import Visit, may_edit
from chartadate.web.views.hands.naming import show_naming
from chartadate.web.views.hands.samples import card_of, show_gallery, show_specimens
from chartadate.web.widgets.charts import show_chart
from chartadate.web.widgets.listing import counted, offer_table
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.hands.attribution import written_in
from chartadate.workflows.hands.clustering import clustering_table, map_of
from chartadate.workflows.hands.letterforms import DescribedHands
from chartadate.workflows.hands.specimens import charters_by_id, located_specimens

CLUSTERS_A_PAGE = 8
FIRST_MEMBERS = 6
MOST_MEMBERS = 120
MOST_DRIVERS = 6
MOST_LEAVES = 300
SCRIPT, FORMS, BOTH = "Measured script", "Letter-forms", "Both"


def show_summary(visit: Visit, clustering: Clustering) -> None:
    clusters = len(clustering.sizes)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        plural = "one cluster" if clusters == 1 else f"{clusters:,} clusters"
        st.subheader(f"{counted(len(clustering.ids), 'charter')} in {plural}", width="stretch")
        table = partial(clustering_table, visit.collection, clustering)
        offer_table("Download the clusters", table, "clusters")
    if clusters == 1:
        st.caption(
            "These features show no distinct groups. The map and the tree still show degrees of "
            "likeness."
        )
    elif clustering.doubtful:
        st.caption(
            "The evidence is slight: a single cluster would fit these charters nearly as well."
        )


def _names(visit: Visit, clustering: Clustering) -> list[str]:
    charters = charters_by_id(visit.collection, clustering.ids)
    return [charters[key].reference for key in clustering.ids.tolist()]


def show_map(visit: Visit, clustering: Clustering) -> int | None:
    """Returns the cluster of the point that was clicked."""
    with st.spinner("Drawing the map"):
        places = map_of(visit.collection, clustering)
    names, labels = _names(visit, clustering), clustering.labels
    rows = zip(names, (labels + 1).tolist(), *places.round(3).T.tolist(), strict=True)
    chosen = show_chart(
        map_figure(places, labels, clustering.probabilities, names),
        "Like hands lie together; long distances mean little. Click a charter to see its cluster.",
        "map-of-hands",
        Table(["id", "cluster", "x", "y"], list(rows)),
        key=f"map-{clustering.key}",
        on_select="rerun",
        selection_mode="points",
    ).selection.point_indices
    return int(labels[chosen[0]]) if chosen else None


def show_tree(visit: Visit, clustering: Clustering) -> None:
    points, labels, names = clustering.points, clustering.labels, _names(visit, clustering)
    caption = (
        "Ward's tree of the charters, coloured by cluster. It is grown apart from the clusters."
    )
    if len(points) > MOST_LEAVES:
        sizes = clustering.sizes[:MOST_LEAVES]
        within = st.selectbox(
            "Tree of",
            range(len(sizes)),
            None,
            lambda one: f"Cluster {one + 1}",
            placeholder="Clusters",
        )
        if within is None and len(sizes) > 1:
            points = np.array([points[labels == one].mean(0) for one in range(len(sizes))])
            labels = np.arange(len(sizes))
            names = [f"Cluster {one + 1} ({size:,})" for one, size in enumerate(sizes)]
            caption = f"Ward's tree of the {len(sizes):,} largest clusters."
        else:
            rows = clustering.members(within or 0)[:MOST_LEAVES]
            points, labels, names = points[rows], labels[rows], [names[row] for row in rows]
            caption = f"Ward's tree of the cluster's {len(rows):,} most typical charters."
    if len(points) < 2:
        st.caption("A tree needs two charters or more.")
        return
    tree = ward_tree(points)
    leaves = Table(["leaf", "cluster"], [[names[row], int(labels[row]) + 1] for row in tree.leaves])
    show_chart(tree_figure(tree, names, labels), caption, "tree-of-hands", leaves)


def show_clusters(
    visit: Visit, clustering: Clustering, index: HandIndex | None, described: DescribedHands
) -> None:
    clusters = len(clustering.sizes)
    pages = -(-clusters // CLUSTERS_A_PAGE)
    slot = st.container()
    page = st.pagination(pages, key=f"clusters-{clustering.key}") if pages > 1 else 1
    with slot:
        for label in range(clusters)[(page - 1) * CLUSTERS_A_PAGE :][:CLUSTERS_A_PAGE]:
            show_cluster(visit, clustering, label, index, described)


def show_cluster(
    visit: Visit,
    clustering: Clustering,
    label: int,
    index: HandIndex | None,
    described: DescribedHands,
) -> None:
    rows = clustering.members(label)
    charters = charters_by_id(visit.collection, clustering.ids[rows]).values()
    years = [ends for charter in charters if (ends := written_in(charter))]
    facts = [counted(len(rows), "charter")]
    if years:
        first, last = min(low for low, _ in years), max(high for _, high in years)
        facts.append(f"{len(years):,} dated, {first}{f'–{last}' * (last > first)}")
    hands = Counter(described.hand_names.get(Sample(charter.id)) for charter in charters)
    facts += [f"{hand} ({count})" for hand, count in hands.most_common(4) if hand][:3]
    with st.container(border=True, key=f"cluster-{label}"):
        colour = COLOURS[label % len(COLOURS)]
        st.markdown(
            f':color[●]{{foreground="{colour}"}} **Cluster {label + 1}** · '
            + escape_markdown(" · ".join(facts))
        )
        left, right = st.columns([3, 2], gap="medium")
        with left:
            slot = st.container()
            which = "all" if len(rows) <= MOST_MEMBERS else f"the {MOST_MEMBERS} most typical"
            more, key = f"Show {which}", f"all-{clustering.key}-{label}"
            every = len(rows) > FIRST_MEMBERS and st.toggle(more, key=key)
            shown = rows[: MOST_MEMBERS if every else FIRST_MEMBERS].tolist()
            with slot:
                _show_members(visit, clustering, index, shown)
        with right:
            traits, forms = index.traits if index else {}, described.vocabulary
            drivers = clustering.drivers(label, traits, described.descriptions, forms)
            _show_drivers(drivers[:MOST_DRIVERS])
            if may_edit(visit):
                show_naming(
                    f"Name the hand of cluster {label + 1}",
                    [Sample(key) for key in clustering.ids[rows].tolist()],
                    next(iter(hands)) if len(hands) == 1 else None,
                    sorted({*described.hand_names.values()}),
                    "The name goes to every charter in the cluster, so look through them first.",
                )


def _show_members(
    visit: Visit, clustering: Clustering, index: HandIndex | None, rows: Sequence[int]
) -> None:
    notes = {}
    for row in rows:
        second, chance = clustering.second(row)
        note = f"{clustering.probabilities[row]:.0%}, or cluster {second + 1} ({chance:.0%})"
        notes[Sample(int(clustering.ids[row]))] = note if chance >= 0.01 else ""
    found = located_specimens(visit.collection, index, notes)
    pictured = {one.sample for one in found}
    ids = [one.charter_id for one in notes if one not in pictured]
    others = charters_by_id(visit.collection, ids).values()
    if found:
        show_specimens(found, notes)
    if others:
        show_gallery(card_of(one, notes[Sample(one.id)]) for one in others)


def _show_drivers(found: Sequence[Driver]) -> None:
    if not found:
        st.caption("No single feature marks this cluster out.")
        return

    def value(driver: Driver, number: float) -> str:
        return f"{number:.0%}" if driver.is_share else f"{number:.3g}"

    st.table(
        {
            "What marks it out": [escape_markdown(one.feature) for one in found],
            "Here": [value(one, one.here) for one in found],
            "Elsewhere": [value(one, one.elsewhere) for one in found],
        },
        border="horizontal",
    )


def choose_weights(photographs: bool, forms: Mapping[int, Letterform], adjustable: bool) -> Weights:
    """`forms` are those that some hand shows."""
    kinds = [SCRIPT] * photographs + [FORMS] * bool(forms) + [BOTH] * (photographs and bool(forms))
    kind = kinds[0]
    if len(kinds) > 1:
        kind = st.segmented_control("Group hands by", kinds, default=kind, required=True) or kind
    if not adjustable:
        # Each new weighting is a long computation, which the public must not be able to order.
        return Weights({ALL_ROUND: float(kind != FORMS)}, float(kind != SCRIPT))
    script: dict[str, float] = {}
    letterforms, single = 0.0, {}
    with st.expander("Weigh or leave out features"), st.form(f"weights-{kind}", border=False):
        st.caption("Only the ratios between weights matter. A weight of 0 leaves a feature out.")
        if kind != FORMS:
            columns = [*st.columns(3, gap="medium"), *st.columns(3, gap="medium")]
            for column, name in zip(columns, SCRIPT_MEASURES, strict=True):
                script[name] = column.slider(name, 0.0, MOST_WEIGHT, float(name == ALL_ROUND), 0.25)
        if kind != SCRIPT:
            letterforms = 1.0
            if kind == BOTH:
                letterforms = st.slider("All letter-forms", 0.0, MOST_WEIGHT, 1.0, 0.25)
            single = _weigh_forms(forms)
        st.form_submit_button("Cluster again", type="primary")
    return Weights(script, letterforms, single)


def _weigh_forms(forms: Mapping[int, Letterform]) -> dict[int, float]:
    weight = st.column_config.NumberColumn(min_value=0, max_value=MOST_WEIGHT, step=0.25)
    edited: dict[str, Any] = st.data_editor(
        {"Letter-form": list(map(str, forms.values())), "Weight": [1.0] * len(forms)},
        hide_index=True,
        disabled=["Letter-form"],
        column_config={"Weight": weight},
        height=260,
    )
    # An emptied cell leaves the form out.
    weights = (float(one) if one and one > 0 else 0.0 for one in edited["Weight"])
    return dict(zip(forms, weights, strict=True))
