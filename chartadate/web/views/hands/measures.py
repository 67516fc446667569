"""A few samples by the paper's five measures: plots, distance matrices and their vote."""

from collections.abc import Sequence
from itertools import combinations
from string import ascii_uppercase
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from chartadate.formats.tables.table import Table
from chartadate.hands import measures as paper
from chartadate.hands.measures import DISTANCES, distance_matrices, vote
from chartadate.hands.samples import Sample
from chartadate.plots.hands import matrix_figure, measure_figure
from chartadate.web.page import Visit, may_edit
from chartadate.web.views.hands.pickers import choose_charter, short_list
from chartadate.web.views.hands.samples import (
    IN_WORDS,
    TOO_SMALL,
    figure_html,
    show_minim_height,
    show_regions,
)
from chartadate.web.widgets.charts import show_chart
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.hands.comparing import Comparison, MeasuredSample

MOST_SAMPLES = 8
CAPTIONS = {
    paper.HORIZONTAL_RUNS: "Widths of strokes (solid) and of the gaps between them (dotted).",
    paper.VERTICAL_RUNS: "Heights of strokes (solid) and of the gaps above them (dotted).",
    paper.AUTOCORRELATION: "Regular spacing of upright strokes shows as waves.",
    paper.EDGE_DIRECTIONS: "An angular hand has sharp peaks, and a round hand hardly any.",
    paper.HINGE_DIRECTIONS: "How edges bend: the brighter, the commoner that pair of directions.",
}


def show_measures(visit: Visit, comparison: Comparison) -> None:
    samples = []
    for one in comparison.measure(_choose_samples(visit, comparison)):
        if one.vector is None:
            st.warning(f"No handwriting was measured in {escape_markdown(one.specimen.title)}.")
        else:
            samples.append(one)
    letters = ascii_uppercase[: len(samples)]
    for start in range(0, len(samples), 4):
        columns = st.columns(min(max(len(samples), 2), 4))
        for column, letter, one in zip(columns, letters[start:], samples[start:], strict=False):
            with column:
                hand = comparison.known.names.get(one.specimen.sample, "")
                st.html(f'<div class="hand-single">{figure_html(one, hand, f"{letter}. ")}</div>')
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    show_minim_height(visit, comparison, one)
    if len(samples) < 2:
        st.info("Choose two or more charters or regions to compare.")
    else:
        _show_comparison(comparison, samples, letters)


def _choose_samples(visit: Visit, comparison: Comparison) -> list[Sample]:
    regions = comparison.measure(list(comparison.regions))
    titles = {one.specimen.sample: one.specimen.title for one in regions}
    chosen = [Sample(*one) for one in st.session_state.get("compared", [])]
    chosen += st.session_state.pop("just-drawn", [])
    listed = short_list(comparison.photographed, (one.charter_id for one in chosen), "compared")
    titles |= {Sample(key): comparison.photographed[key] for key in listed}
    st.session_state["compared"] = [one for one in chosen if one in titles][-MOST_SAMPLES:]
    chosen = st.multiselect(
        "Charters and regions",
        sorted(titles),
        format_func=titles.__getitem__,
        key="compared",
        max_selections=MOST_SAMPLES,
        placeholder="Type an id",
        select_all=False,
        persist_state="page",
    )
    if may_edit(visit):
        drawing = st.expander("Draw a region", key="drawing", on_change="rerun")
        if drawing.open:
            with drawing:
                charter_id = choose_charter(
                    comparison.photographed, "drawn-on", "Charter to draw on"
                )
                if drawn := show_regions(visit, comparison, charter_id, "compare-region"):
                    st.session_state["just-drawn"] = [drawn]
                    st.rerun()
    return chosen


def _show_comparison(
    comparison: Comparison, samples: Sequence[MeasuredSample], letters: str
) -> None:
    titles = [one.specimen.title for one in samples]

    def show_matrix(matrix: NDArray[Any], caption: str, name: str, votes: bool = False) -> None:
        rows = [[title, *row] for title, row in zip(titles, matrix.round(5).tolist(), strict=True)]
        figure = matrix_figure(matrix, letters, votes=votes)
        show_chart(figure, caption, name, Table(["sample", *titles], rows))

    overall, pairs = np.zeros((len(samples), len(samples))), {}
    for one, other in combinations(range(len(samples)), 2):
        overall[one, other] = overall[other, one] = samples[one].distance(samples[other])
        pairs[one, other] = IN_WORDS[comparison.likeness(samples[one], samples[other])]
    with st.spinner("Taking the five measures"):
        measured = [comparison.paper_measures(one) for one in samples]

    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("All-round likeness")
        if comparison.too_small:
            st.caption(TOO_SMALL)
        else:
            caption = "The most reliable distance. Each row's closest is in bold."
            show_matrix(overall, caption, "overall")
        closest = sorted(pairs, key=overall.__getitem__)[:4]
        st.markdown(
            "  \n".join(f"{letters[a]} and {letters[b]}: {pairs[a, b]}" for a, b in closest)
        )
    with right:
        st.subheader("The five measures' vote")
        slot = st.container()
        kind = st.radio("Distance for the five measures", DISTANCES, horizontal=True)
        matrices = distance_matrices(measured, DISTANCES[kind])
        with slot:
            caption = "How many measures find each column closest to the row."
            if len(samples) > 2:
                show_matrix(vote(matrices), caption, "vote", votes=True)
            else:
                st.caption("Add a third sample, so that the measures have a choice to vote on.")

    for name, caption in CAPTIONS.items():
        st.subheader(name)
        slug = name.lower().replace(" ", "-")
        values = {letter: one.measures[name] for letter, one in zip(letters, measured, strict=True)}
        bins = np.column_stack([one.ravel() for one in values.values()]).round(5).tolist()
        data = Table(["bin", *titles], [[number, *row] for number, row in enumerate(bins)])
        left, right = st.columns([3, 2], gap="large")
        with left:
            show_chart(measure_figure(name, values), caption, slug, data)
        with right:
            show_matrix(matrices[name], f"{kind} distances.", f"{slug}-distances")
