"""A volunteer's dating skill over time."""

from collections.abc import Sequence
from statistics import median

import plotly.graph_objects as go

from chartadate.crowd.reliability import Trial, margin_of
from chartadate.plots.style import BLUE, GREY, ORANGE, faded, new_figure

WINDOW = 10


def skill_figure(trials: Sequence[Trial]) -> go.Figure:
    """Each guess against the true date, in the order made, and the typical miss so far."""
    numbers = list(range(1, len(trials) + 1))
    errors = [trial.guess.middle - trial.truth.middle for trial in trials]
    typical = [median(map(abs, errors[max(0, end - WINDOW) : end])) for end in numbers]
    figure = new_figure("Your guesses, in order", "Years early (−) or late (+)")
    figure.add_scatter(
        name="Your guess, with its margin",
        x=numbers,
        y=errors,
        error_y={
            "array": [margin_of(trial.guess) for trial in trials],
            "color": faded(ORANGE, 0.45),
            "width": 0,
        },
        mode="markers",
        marker={"color": ORANGE, "size": 8},
        text=[f"You said {trial.guess}; it is of {trial.truth}" for trial in trials],
        hoverinfo="text",
    )
    figure.add_scatter(
        name=f"Typical miss over your last {WINDOW}",
        x=numbers,
        y=typical,
        mode="lines",
        line={"color": BLUE},
        hovertemplate="%{y:.0f} years<extra></extra>",
    )
    figure.update_xaxes(dtick=1 + len(trials) // 15, showgrid=False)
    return figure.update_yaxes(zeroline=True, zerolinecolor=GREY)
