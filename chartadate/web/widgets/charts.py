"""A plot as every page shows it: with a caption and its data to download."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from chartadate.formats.tables.table import Table
from chartadate.web.widgets.listing import offer_table

_TOOLBAR = {"displaylogo": False, "modeBarButtonsToRemove": ["lasso2d", "select2d", "autoScale2d"]}


def show_chart(
    figure: go.Figure, caption: str, name: str, data: Table | None = None, **options: Any
) -> Any:
    """Draw the figure and return its selection, if `options` ask for one.

    `caption` is Markdown. `name` is unique on the page and names the download, which holds
    `data`, or else the figure's own points.
    """
    selection = st.plotly_chart(figure, config=_TOOLBAR, **{"key": f"chart-{name}", **options})
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(caption, width="stretch")
        hint = "Download this plot's data"
        offer_table("Data", lambda: data or figure_table(figure), name, help=hint)
    return selection


def figure_table(figure: go.Figure) -> Table:
    """Each point of each named series."""
    rows = [
        [html.unescape(trace.name or ""), *(_cell(value) for value in point)]
        for trace in figure.data
        if getattr(trace, "x", None) is not None and getattr(trace, "y", None) is not None
        for point in zip(trace.x, trace.y, strict=False)
    ]
    layout = figure.layout
    return Table(["series", layout.xaxis.title.text or "x", layout.yaxis.title.text or "y"], rows)


def _cell(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and np.isnan(value):
        return None
    return html.unescape(value) if isinstance(value, str) else value
