"""Plots of hands: their measures, distances, timeline, map and tree."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from chartadate.hands.layout import Tree
from chartadate.hands.measures import AUTOCORRELATION, EDGE_DIRECTIONS, HINGE_DIRECTIONS
from chartadate.plots.style import BLUE, COLOURS, GREY, faded, label, new_figure

LONGEST_RUN_SHOWN = 45
HINGES_IN_A_ROW = 4
LONGEST_LABEL = 28
MOST_NUMBERED = 16
MOST_DRAWN_AS_SVG = 2000


def short_label(name: str) -> str:
    """For an axis. The middle is cut, since shelfmarks differ at either end."""
    half = LONGEST_LABEL // 2
    return label(name if len(name) <= LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}")


def measure_figure(name: str, samples: Mapping[str, NDArray[Any]]) -> go.Figure:
    """One measure of each named sample."""
    if name == HINGE_DIRECTIONS:
        return _hinge_figure(samples)
    titles = {
        AUTOCORRELATION: ("Shift in pixels", "Ink in common"),
        EDGE_DIRECTIONS: ("Direction in degrees (90 is upright)", "Per cent of edges"),
    }
    figure = new_figure(*titles.get(name, ("Length in pixels", "Per cent of runs")), height=300)
    for colour, (sample, values) in zip(COLOURS, samples.items(), strict=False):
        steps = np.arange(values.shape[-1])
        x = _edge_angles(len(steps)) if name == EDGE_DIRECTIONS else steps + (values.ndim == 2)
        for gaps, y in enumerate(np.atleast_2d(values)):
            figure.add_scatter(
                x=x,
                y=y.round(4),
                name=label(sample) + " gaps" * gaps,
                mode="lines",
                line={"color": colour, "width": 1.5, "dash": "dot" if gaps else "solid"},
                legendgroup=colour,
                showlegend=not gaps,
            )
    if name not in titles:
        figure.update_xaxes(range=[0, LONGEST_RUN_SHOWN])
    return figure


def _edge_angles(count: int) -> list[float]:
    """The directions of the pixels along the upper rim of the paper's box."""
    reach = count // 4
    rim = [(reach, up) for up in range(reach)]
    rim += [(across, reach) for across in range(reach, -reach, -1)]
    rim += [(-reach, up) for up in range(reach, 0, -1)]
    return [round(float(np.degrees(np.arctan2(y, x)))) for x, y in rim]


def _hinge_figure(samples: Mapping[str, NDArray[Any]]) -> go.Figure:
    columns = min(len(samples), HINGES_IN_A_ROW)
    rows = -(-len(samples) // columns)
    figure = new_figure(height=60 + 190 * rows)
    grid = {"rows": rows, "columns": columns, "pattern": "independent", "ygap": 0.35}
    figure.update_layout(grid=grid, coloraxis={"colorscale": "Cividis", "showscale": False})
    for number, (sample, values) in enumerate(samples.items()):
        axis = str(number + 1) if number else ""
        figure.add_heatmap(
            z=np.sqrt(values).round(3),
            customdata=values.round(2),
            name=label(sample),
            xaxis=f"x{axis}",
            yaxis=f"y{axis}",
            coloraxis="coloraxis",
            hovertemplate="Legs at %{y} and %{x}: %{customdata}%",
        )
        ticks = {"dtick": 6, "showgrid": False, "constrain": "domain", "automargin": True}
        figure.layout[f"xaxis{axis}"] = ticks | {"title": {"text": label(sample)}}
        figure.layout[f"yaxis{axis}"] = ticks | {"scaleanchor": f"x{axis}"}
    return figure


def matrix_figure(matrix: NDArray[Any], names: Sequence[str], *, votes: bool = False) -> go.Figure:
    """The darker a cell, the closer the pair. Each row's closest is in bold, as in the paper."""
    closeness = np.where(np.eye(len(matrix), dtype=bool), np.nan, matrix if votes else -matrix)
    best = closeness == np.fmax.reduce(closeness, axis=1, keepdims=True)
    text = [
        [
            "" if np.isnan(cell) else (f"<b>{abs(cell):.3g}</b>" if bold else f"{abs(cell):.3g}")
            for cell, bold in zip(*row, strict=True)
        ]
        for row in zip(closeness, best, strict=True)
    ]
    labels = [label(name) for name in names]
    figure = new_figure(height=70 + 36 * max(len(names), 3))
    figure.add_heatmap(
        z=closeness,
        x=labels,
        y=labels,
        text=text,
        texttemplate="%{text}",
        textfont={"size": 13, "color": "#111"},
        colorscale=[[0, "#f1f4f6"], [1, "#79b6dc"]],
        showscale=False,
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )
    plain = {"type": "category", "showgrid": False, "fixedrange": True}
    return figure.update_xaxes(side="top", **plain).update_yaxes(autorange="reversed", **plain)


def hands_timeline_figure(hands: Mapping[str, Sequence[tuple[str, int, int]]]) -> go.Figure:
    """A row for each hand, with its (charter, first year, last year)."""
    figure = new_figure("Year", "", 110 + 26 * max(len(hands), 3))
    careers: list[tuple[str | None, int | None]] = []
    for hand, charters in hands.items():
        middles = [(low + high) // 2 for _, low, high in charters]
        careers += [(label(hand), min(middles)), (label(hand), max(middles)), (None, None)]
    figure.add_scatter(
        x=[year for _, year in careers],
        y=[hand for hand, _ in careers],
        mode="lines",
        line={"color": faded(GREY, 0.3), "width": 10},
        hoverinfo="skip",
    )
    dated = [(hand, *charter) for hand, charters in hands.items() for charter in charters]
    figure.add_scatter(
        x=[(low + high) / 2 for _, _, low, high in dated],
        y=[label(hand) for hand, *_ in dated],
        text=[f"{label(name)}: {low}{f'–{high}' * (high > low)}" for _, name, low, high in dated],
        error_x={
            "array": [(high - low) / 2 for _, _, low, high in dated],
            "width": 0,
            "thickness": 1,
            "color": BLUE,
        },
        mode="markers",
        marker={"color": BLUE, "size": 8},
        hoverinfo="text",
    )
    figure.update_yaxes(
        type="category",
        range=[len(hands) - 0.5, -0.5],
        tickvals=list(range(len(hands))),
        ticktext=[short_label(hand) for hand in hands],
    )
    # A few years at least, or ticks would fall between years and repeat them.
    years = [year for *_, low, high in dated for year in (low, high)]
    figure.update_xaxes(autorangeoptions_include=[min(years) - 5, max(years) + 5])
    return figure.update_layout(showlegend=False, xaxis={"tickformat": "d", "showgrid": True})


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
        hovertemplate="%{text}<br>Cluster %{customdata[0]} (%{customdata[1]:.0%})<extra></extra>",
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
        text=[f"Cluster {one + 1}" for one in leaves],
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
