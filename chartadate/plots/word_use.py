"""How the use of a word or phrase changes over time."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from chartadate.dates.ranges import YearRange
from chartadate.plots.style import BLUE, ORANGE, faded, new_figure

PERIOD_LENGTHS = (5, 10, 20, 25, 50, 100)
CHARTERS_A_PERIOD = 12
MOST_PERIODS = 45


def word_use_figure(
    use: Sequence[tuple[int, int, int]], estimated: YearRange | None = None
) -> go.Figure:
    """The share of each period's charters that use it, from (year, charters, users) rows."""
    years, charters, users = np.array(use).T
    span = int(np.ptp(years)) + 1
    shortest = span * max(CHARTERS_A_PERIOD / charters.sum(), 1 / MOST_PERIODS)
    length = next((each for each in PERIOD_LENGTHS if each >= shortest), PERIOD_LENGTHS[-1])
    starts, period = np.unique(years // length * length, return_inverse=True)
    charters, users = (np.bincount(period, counts).astype(int) for counts in (charters, users))

    figure = new_figure("Year", "Charters that use it", height=280)
    figure.add_bar(
        name="Share of charters",
        x=(starts + length / 2).tolist(),
        y=(users / charters).round(4).tolist(),
        width=0.9 * length,
        # A share of very few charters means little, so it is drawn pale.
        marker_color=[faded(BLUE, 1 if count >= 10 else 0.35) for count in charters],
        hovertext=[
            f"{YearRange(start, start + length - 1)}: {used:,} of {count:,} charters"
            for start, used, count in zip(starts, users, charters, strict=True)
        ],
        hoverinfo="text",
    )
    figure.update_layout(
        xaxis_tickformat="d", yaxis={"tickformat": ".1~%", "rangemode": "nonnegative"}
    )
    if estimated:
        low, high = estimated.ends
        band = {"x0": low - 0.5, "x1": high + 0.5, "y0": 0, "y1": 1, "yref": "paper"}
        look = {"fillcolor": faded(ORANGE, 0.3), "line": {"width": 0}, "layer": "below"}
        figure.update_layout(
            shapes=[{**band, **look, "name": "This estimate", "showlegend": True}], showlegend=True
        )
    return figure
