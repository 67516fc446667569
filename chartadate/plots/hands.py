"""The paper's five measures, distances between samples, and hands in time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from chartadate.hands.measures import AUTOCORRELATION, EDGE_DIRECTIONS, HINGE_DIRECTIONS
from chartadate.plots.style import BLUE, COLOURS, GREY, faded, label, new_figure

LONGEST_RUN_SHOWN = 45
HINGES_IN_A_ROW = 4
LONGEST_LABEL = 28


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


def timeline_figure(hands: Mapping[str, Sequence[tuple[str, int, int]]]) -> go.Figure:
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
    return figure.update_layout(showlegend=False, xaxis={"tickformat": "d", "showgrid": True})
