"""The classes of hands: a map, a tree, and each class with its members and its marks."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import streamlit as st

from chartadate.formats.tables import Table, table_bytes
from chartadate.hands.layout import ward_tree
from chartadate.hands.samples import Sample
from chartadate.plots.clusters import map_figure, tree_figure
from chartadate.plots.style import COLOURS
from chartadate.store.charters import list_charters
from chartadate.store.hands import references
from chartadate.web.charts import show_chart
from chartadate.web.hands.gallery import (
    Card,
    charter_link,
    particulars,
    show_gallery,
    show_specimens,
)
from chartadate.web.listing import counted
from chartadate.web.page import Visit
from chartadate.web.text import escape_markdown
from chartadate.workflows.attribution import written_in
from chartadate.workflows.class_traits import Driver, drivers
from chartadate.workflows.clustering import Division, map_of
from chartadate.workflows.comparing import located_specimens
from chartadate.workflows.hand_index import HandIndex
from chartadate.workflows.hands import division_table
from chartadate.workflows.letterform_survey import Survey

CLASSES_A_PAGE = 8
FIRST_MEMBERS = 6
MOST_MEMBERS = 120
MOST_DRIVERS = 6
MOST_LEAVES = 300


def show_summary(visit: Visit, division: Division) -> None:
    classes = len(division.sizes)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        plural = "one class" if classes == 1 else f"{classes:,} classes"
        st.subheader(f"{counted(len(division.ids), 'charter')} in {plural}", width="stretch")
        st.download_button(
            "Download the classes",
            lambda: table_bytes(division_table(visit.collection, division), "csv"),
            file_name="clusters.csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    if classes == 1:
        st.caption(
            "These features show no distinct groups. The map and the tree still show degrees of "
            "likeness."
        )
    elif division.doubtful:
        st.caption(
            "The evidence is slight: a single class would fit these charters nearly as well."
        )


def _names(visit: Visit, division: Division) -> list[str]:
    with visit.collection.reading() as db:
        names = references(db, division.ids)
    return [names[key] for key in division.ids.tolist()]


def show_map(visit: Visit, division: Division) -> int | None:
    """Returns the class of the point that was clicked."""
    with st.spinner("Drawing the map"):
        places = map_of(visit.collection, division)
    names, labels = _names(visit, division), division.labels
    rows = zip(names, (labels + 1).tolist(), *places.round(3).T.tolist(), strict=True)
    chosen = show_chart(
        map_figure(places, labels, division.probabilities, names),
        "Like hands lie together; long distances mean little. Click a charter to see its class.",
        "map-of-hands",
        Table(["id", "cluster", "x", "y"], list(rows)),
        key=f"map-{division.key}",
        on_select="rerun",
        selection_mode="points",
    ).selection.point_indices
    return int(labels[chosen[0]]) if chosen else None


def show_tree(visit: Visit, division: Division) -> None:
    points, labels, names = division.points, division.labels, _names(visit, division)
    caption = "Ward's tree of the charters, coloured by class. It is grown apart from the classes."
    if len(points) > MOST_LEAVES:
        sizes = division.sizes[:MOST_LEAVES]
        within = st.selectbox(
            "Tree of",
            range(len(sizes)),
            None,
            lambda one: f"Class {one + 1}",
            placeholder="Classes",
        )
        if within is None and len(sizes) > 1:
            points = np.array([points[labels == one].mean(0) for one in range(len(sizes))])
            labels = np.arange(len(sizes))
            names = [f"Class {one + 1} ({size:,})" for one, size in enumerate(sizes)]
            caption = f"Ward's tree of the {len(sizes):,} largest classes."
        else:
            rows = division.members(within or 0)[:MOST_LEAVES]
            points, labels, names = points[rows], labels[rows], [names[row] for row in rows]
            caption = f"Ward's tree of the class's {len(rows):,} most typical charters."
    if len(points) < 2:
        st.caption("A tree needs two charters or more.")
        return
    tree = ward_tree(points)
    leaves = Table(["leaf", "cluster"], [[names[row], int(labels[row]) + 1] for row in tree.leaves])
    show_chart(tree_figure(tree, names, labels), caption, "tree-of-hands", leaves)


def show_classes(visit: Visit, division: Division, index: HandIndex | None, survey: Survey) -> None:
    classes = len(division.sizes)
    pages = -(-classes // CLASSES_A_PAGE)
    slot = st.container()
    page = st.pagination(pages, key=f"classes-{division.key}") if pages > 1 else 1
    with slot:
        for label in range(classes)[(page - 1) * CLASSES_A_PAGE :][:CLASSES_A_PAGE]:
            show_class(visit, division, label, index, survey)


def show_class(
    visit: Visit, division: Division, label: int, index: HandIndex | None, survey: Survey
) -> None:
    rows = division.members(label)
    with visit.collection.reading() as db:
        charters = list_charters(db, division.ids[rows])
    years = [ends for charter in charters if (ends := written_in(charter))]
    facts = [counted(len(rows), "charter")]
    if years:
        first, last = min(low for low, _ in years), max(high for _, high in years)
        facts.append(f"{len(years):,} dated, {first}{f'–{last}' * (last > first)}")
    hands = Counter(survey.hand_names.get(Sample(charter.id)) for charter in charters)
    facts += [f"{hand} ({count})" for hand, count in hands.most_common(4) if hand][:3]
    with st.container(border=True, key=f"class-{label}"):
        colour = COLOURS[label % len(COLOURS)]
        st.markdown(
            f':color[●]{{foreground="{colour}"}} **Class {label + 1}** · '
            + escape_markdown(" · ".join(facts))
        )
        left, right = st.columns([3, 2], gap="medium")
        with left:
            slot = st.container()
            more = (
                f"Show {'all' if len(rows) <= MOST_MEMBERS else f'the {MOST_MEMBERS} most typical'}"
            )
            every = len(rows) > FIRST_MEMBERS and st.toggle(more, key=f"all-{division.key}-{label}")
            with slot:
                _show_members(
                    visit,
                    division,
                    index,
                    rows[: MOST_MEMBERS if every else FIRST_MEMBERS].tolist(),
                )
        with right:
            _show_drivers(drivers(division, label, index, survey)[:MOST_DRIVERS])


def _show_members(
    visit: Visit, division: Division, index: HandIndex | None, rows: Sequence[int]
) -> None:
    notes = {}
    for row in rows:
        second, chance = division.second(row)
        note = f"{division.probabilities[row]:.0%}, or class {second + 1} ({chance:.0%})"
        notes[Sample(int(division.ids[row]))] = note if chance >= 0.01 else ""
    found = located_specimens(visit.collection, index, notes)
    pictured = {one.sample for one in found}
    with visit.collection.reading() as db:
        others = list_charters(db, [one.charter_id for one in notes if one not in pictured])
    if found:
        show_specimens(found, notes)
    if others:
        show_gallery(
            Card(
                one.reference,
                charter_link(one),
                particulars(one, notes[Sample(one.id)]),
                None,
                None,
            )
            for one in others
        )


def _show_drivers(found: Sequence[Driver]) -> None:
    if not found:
        st.caption("No single feature marks this class out.")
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
