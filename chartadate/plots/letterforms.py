"""How many hands show a letter-form, by date and by place."""

from collections.abc import Mapping

import plotly.graph_objects as go

from chartadate.hands.letterforms import Tally
from chartadate.plots.style import BLUE, GREY, faded, label, new_figure

SERIES = (("With the form", BLUE), ("Without it", faded(GREY, 0.4)))


def period_figure(periods: Mapping[int, tuple[float, float]], years: int) -> go.Figure:
    figure = new_figure("Year", "Hands")
    for side, (name, colour) in enumerate(SERIES):
        figure.add_bar(
            name=name,
            x=list(periods),
            y=[round(counts[side], 2) for counts in periods.values()],
            offset=0.04 * years,
            width=0.92 * years,
            marker_color=colour,
            customdata=[f"{start}–{start + years - 1}" for start in periods],
            hovertemplate="%{customdata}: %{y:.1f} hands",
        )
    return figure.update_layout(barmode="stack", xaxis_tickformat="d", legend_traceorder="normal")


def place_figure(places: Mapping[str, Tally]) -> go.Figure:
    figure = new_figure("Hands", "", 120 + 24 * max(len(places), 4))
    counts = [(one.showing, one.judged - one.showing) for one in places.values()]
    for side, (name, colour) in enumerate(SERIES):
        figure.add_bar(
            name=name,
            y=[label(place) for place in places],
            x=[both[side] for both in counts],
            orientation="h",
            marker_color=colour,
            hovertemplate="%{y}: %{x} hands",
        )
    figure.update_yaxes(type="category", autorange="reversed")
    return figure.update_layout(barmode="stack", legend_traceorder="normal")
