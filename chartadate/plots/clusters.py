"""Classes of hands as a map and as a tree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from chartadate.hands.layout import Tree
from chartadate.plots.hands import short_label
from chartadate.plots.style import COLOURS, GREY, label, new_figure

MOST_NUMBERED = 16
MOST_DRAWN_AS_SVG = 2000


def map_figure(
    places: NDArray[Any],
    labels: NDArray[np.intp],
    probabilities: NDArray[Any],
    names: Sequence[str],
) -> go.Figure:
    """A point for each charter, row for row. Doubtful members are fainter."""
    figure = new_figure(height=500)
    many = len(places) > MOST_DRAWN_AS_SVG
    (figure.add_scattergl if many else figure.add_scatter)(
        x=places[:, 0].round(3),
        y=places[:, 1].round(3),
        mode="markers",
        marker={
            "color": labels % len(COLOURS),
            "colorscale": list(COLOURS),
            "cmin": 0,
            "cmax": len(COLOURS) - 1,
            "size": 4 if many else 7 if len(places) > 100 else 11,
            "opacity": (0.2 + 0.7 * probabilities).round(2),
        },
        text=[label(name) for name in names],
        customdata=np.column_stack([labels + 1, probabilities.round(2)]),
        hovertemplate="%{text}<br>Class %{customdata[0]} (%{customdata[1]:.0%})<extra></extra>",
        unselected={"marker": {"opacity": 0.5}},
    )
    numbered = range(min(labels.max() + 1, MOST_NUMBERED))
    centres = np.array([np.median(places[labels == one], axis=0) for one in numbered])
    style = {"showarrow": False, "yshift": 16, "bgcolor": "#f3eee2", "font": {"color": "#29241e"}}
    notes = [
        {"x": x, "y": y, "text": f"<b>{one + 1}</b>", **style}
        for one, (x, y) in enumerate(centres.tolist())
    ]
    figure.update_layout(annotations=notes, showlegend=False, margin_t=8)
    return figure.update_xaxes(visible=False).update_yaxes(visible=False)


def tree_figure(tree: Tree, names: Sequence[str], labels: NDArray[np.intp]) -> go.Figure:
    """`names` and `labels` go by row, as the tree's leaves do."""
    figure = new_figure("Difference at which branches join", "", 90 + 18 * max(len(names), 8))
    gaps = np.full((len(tree.places), 1), np.nan)
    figure.add_scatter(
        x=np.hstack([tree.heights, gaps]).ravel().round(3),
        y=np.hstack([tree.places, gaps]).ravel(),
        mode="lines",
        line={"color": GREY, "width": 1.2},
        hoverinfo="skip",
    )
    leaves, places = labels[tree.leaves], np.arange(len(names))
    figure.add_scatter(
        x=np.zeros(len(names)),
        y=places,
        mode="markers",
        marker={"color": [COLOURS[one % len(COLOURS)] for one in leaves], "size": 9},
        text=[f"Class {one + 1}" for one in leaves],
        hoverinfo="text",
    )
    figure.update_yaxes(
        tickvals=places,
        ticktext=[short_label(names[row]) for row in tree.leaves],
        range=[len(names), -1],
        showgrid=False,
        zeroline=False,
    )
    return figure.update_layout(showlegend=False, margin_t=8, xaxis_side="top")
