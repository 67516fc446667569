"""Plots of held-out errors."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from chartadate.arrays import Floats
from chartadate.dating import evaluation
from chartadate.dating.evaluation import HeldOut
from chartadate.plots.style import BLUE, COLOURS, GREEN, GREY, ORANGE, RED, faded, label, new_figure

ERROR = "Error (years)"
LANGUAGES_SHOWN = 4
DASHES = ("dot", "solid", "dash", "dashdot")


def common_languages(charters: HeldOut) -> list[tuple[str, int]]:
    return Counter(charters.language).most_common(LANGUAGES_SHOWN)


def moving_error_figures(year: Floats, errors: Mapping[str, Floats]) -> dict[str, go.Figure]:
    """Figure 8: one panel for each estimator that has errors, all to one scale."""
    panels = {name: evaluation.moving_errors(year, signed) for name, signed in errors.items()}
    panels = {name: panel for name, panel in panels.items() if np.isfinite(panel[1]).any()}
    top = max((np.nanmax(percentiles) for _, percentiles in panels.values()), default=0)
    figures = {}
    for name, (timeline, percentiles) in panels.items():
        figure = figures[name] = new_figure("Catalogue date", ERROR, height=300)
        for level, curve, colour, dash in zip(
            evaluation.MOVING_PERCENTILES,
            percentiles.T,
            (GREEN, BLUE, ORANGE, RED),
            DASHES,
            strict=True,
        ):
            line = {"color": colour, "dash": dash}
            figure.add_scatter(x=timeline, y=curve, name=f"{level}%", mode="lines", line=line)
        figure.update_layout(hovermode="x unified", yaxis_range=(0, top * 1.05 + 1))
    return figures


def error_histogram_figure(charters: HeldOut) -> go.Figure:
    """Figure 9, left: signed errors for the commonest languages."""
    figure = new_figure("Estimate minus catalogue date (years)", "Share of charters")
    errors = charters.signed_errors()
    # An odd width gives every bin the same number of whole years.
    width = round(np.percentile(np.abs(errors), 95) / 10) | 1
    centres = np.arange(-12, 13) * width
    for language, count in common_languages(charters):
        own = errors[charters.language == language]
        bins = np.rint(own.clip(centres[0], centres[-1]) / width).astype(int) + 12
        figure.add_scatter(
            x=centres,
            y=np.bincount(bins, minlength=len(centres)) / count,
            name=f"{label(language) or 'Not stated'}: {own.mean():+.1f} ± {own.std():.0f}",
            mode="lines",
            line_shape="hvh",
        )
    return figure.update_layout(showlegend=True, yaxis={"tickformat": ".0%", "rangemode": "tozero"})


def estimated_against_true_figure(charters: HeldOut) -> go.Figure:
    """Figure 9, right. The first trace has one point a charter, in order."""
    figure = new_figure("Catalogue date", "Estimate", height=480)
    errors = charters.signed_errors()
    # WebGL draws many points quickly, but a browser has few such canvases to give.
    scatter = go.Scattergl if len(charters) > 1500 else go.Scatter
    figure.add_trace(
        scatter(
            x=charters.year,
            y=charters.year + errors,
            text=np.array([label(reference) for reference in charters.reference], object),
            name="Charters",
            mode="markers",
            marker={"size": 7 if len(charters) < 1500 else 4, "color": faded(BLUE, 0.55)},
            hovertemplate="%{text}<br>catalogue %{x:.0f}, estimate %{y:.0f}<extra></extra>",
        )
    )
    first, last = charters.year.min(), charters.year.max()
    for level, colour, dash in ((50, GREY, "dash"), (95, ORANGE, "dot")):
        reach = np.percentile(np.abs(errors), level)
        figure.add_scatter(
            x=[first, last, None, first, last],
            y=[first + reach, last + reach, None, first - reach, last - reach],
            name=f"{level}% within {reach:.0f} years",
            mode="lines",
            line={"color": colour, "dash": dash, "width": 1.5},
            hoverinfo="skip",
        )
    return figure.update_layout(clickmode="event+select", dragmode="zoom")


def calibration_figure(charters: HeldOut) -> go.Figure:
    figure = new_figure("Certainty that the model claims", "Share of dates inside the interval")
    levels = np.append(np.linspace(0, 0.95, 20), 0.99)
    ideal = {"color": GREY, "dash": "dot"}
    figure.add_scatter(x=[0, 1], y=[0, 1], name="Perfectly honest", mode="lines", line=ideal)
    figure.add_scatter(x=levels, y=charters.calibration(levels), name="This model", line_color=BLUE)
    return figure.update_layout(xaxis_tickformat=".0%", yaxis_tickformat=".0%")


def length_figure(charters: HeldOut) -> go.Figure:
    figure = new_figure("Length of the text (characters)", ERROR)
    lengths, quartiles = evaluation.errors_by_length(charters.text_length, charters.signed_errors())
    for level, curve, colour, dash in zip(
        (25, 50, 75), quartiles.T, (GREEN, BLUE, ORANGE), DASHES, strict=False
    ):
        figure.add_scatter(
            x=lengths, y=curve, name=f"{level}%", line={"color": colour, "dash": dash}
        )
    return figure.update_layout(yaxis_rangemode="tozero")


def models_compared_figure(models: Mapping[str, HeldOut]) -> go.Figure:
    figure = new_figure("Catalogue date", ERROR)
    for (name, charters), colour in zip(models.items(), COLOURS, strict=False):
        timeline, percentiles = evaluation.moving_errors(charters.year, charters.signed_errors())
        for column, dash in ((1, "solid"), (3, "dot")):
            figure.add_scatter(
                x=timeline,
                y=percentiles[:, column],
                name=f"{name}, {evaluation.MOVING_PERCENTILES[column]}%",
                mode="lines",
                line={"color": colour, "dash": dash},
            )
    return figure.update_layout(hovermode="x unified", yaxis_rangemode="tozero")
