"""Plots of what a model learned from, and of how it compares with people."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from chartadate.arrays import Floats
from chartadate.dating import evaluation
from chartadate.dating.evaluation import HeldOut, LearningPoint
from chartadate.plots.errors import ERROR, common_languages
from chartadate.plots.style import BLUE, GREEN, GREY, ORANGE, PINK, faded, label, new_figure

SIZE = "Charters learned from"
MSE = "Mean squared error"
MARGIN = "The person's margin m (years)"

# A volunteer's name, usual margin, mean squared error, median error and number of guesses.
Volunteer = tuple[str, float, float, float, int]


def _decades(years: Floats) -> Floats:
    return np.arange(years.min() // 10 * 10, years.max() + 11, 10) - 0.5


def dates_figure(charters: HeldOut) -> go.Figure:
    """Figure 5, left."""
    figure = new_figure("Decade", "Dated charters", height=300)
    edges = _decades(charters.year)
    counts, _ = np.histogram(charters.year, edges)
    return figure.add_bar(x=edges[:-1] + 0.5, y=counts, name="Charters", offset=0.5, width=9)


def languages_figure(charters: HeldOut) -> go.Figure:
    """Figure 5, right."""
    figure = new_figure("Language", "Dated charters", height=300)
    languages, counts = zip(*common_languages(charters), strict=True)
    names = [label(language) or "Not stated" for language in languages]
    figure.add_bar(x=names, y=counts, name="Charters", width=0.5)
    return figure.update_xaxes(type="category")


def timeline_figure(dated: Floats, undated: Floats) -> go.Figure:
    """The sum of the posteriors, from each charter's five quantiles."""
    figure = new_figure("Decade", "Charters expected")
    edges = _decades(np.concatenate([dated, undated]))
    for name, quantiles, colour in (("Dated", dated, BLUE), ("Undated", undated, ORANGE)):
        if len(quantiles):
            figure.add_bar(
                x=edges[:-1] + 0.5,
                y=evaluation.expected_counts(quantiles, edges).round(2),
                name=name,
                marker_color=colour,
                offset=0.5,
                width=9,
            )
    return figure.update_layout(barmode="stack", showlegend=True)


def weights_figure(weights: Mapping[str, float]) -> go.Figure:
    figure = new_figure("Share of the weight", "")
    ranked = sorted(weights, key=weights.__getitem__)
    figure.add_bar(x=[weights[name] for name in ranked], y=ranked, name="Weight", orientation="h")
    return figure.update_xaxes(tickformat=".0%")


def learning_mse_figure(points: Sequence[LearningPoint]) -> go.Figure:
    """Figure 7, left."""
    figure = new_figure(SIZE, MSE)
    for evidence in dict.fromkeys(point.evidence for point in points):
        own = [point for point in points if point.evidence == evidence]
        figure.add_scatter(x=[p.size for p in own], y=[p.mse for p in own], name=evidence)
    return figure.update_layout(showlegend=True, yaxis_rangemode="tozero")


def learning_deciles_figure(points: Sequence[LearningPoint]) -> go.Figure:
    """Figure 7, right."""
    figure = new_figure(SIZE, ERROR)
    own = [point for point in points if point.evidence == evaluation.ALL]
    for index, curve in enumerate(zip(*(point.deciles for point in own), strict=True)):
        colour = {0: GREEN, 4: BLUE, 8: ORANGE}.get(index)
        figure.add_scatter(
            x=[point.size for point in own],
            y=curve,
            name=f"{10 * (index + 1)}%",
            showlegend=colour is not None,
            line={"color": colour or faded(GREY, 0.6), "width": 2.5 if colour else 1},
            marker_size=6 if colour else 2,
        )
    return figure.update_layout(hovermode="x unified", yaxis_rangemode="tozero")


def person_figures(charters: HeldOut, volunteers: Sequence[Volunteer]) -> list[go.Figure]:
    """Figure 10: squared errors, then percentiles of the absolute error."""
    squared = np.mean((charters.estimators[evaluation.ALL].mean - charters.year) ** 2)
    p50, p90 = np.percentile(np.abs(charters.signed_errors()), (50, 90))
    widest = max([3 * squared**0.5, 20, *(1.1 * volunteer[1] for volunteer in volunteers)])
    margins = np.linspace(0, widest, 41)
    estimators = {
        "The model": {"mse": squared, "p50": p50, "p90": p90},
        **{
            f"Simulated, {shape}": errors
            for shape, errors in evaluation.simulated_person(margins).items()
        },
    }
    figures = [new_figure(MARGIN, MSE, 380), new_figure(MARGIN, ERROR, 380)]
    lines = (("mse", 0, "", "solid"), ("p50", 1, ", 50%", "solid"), ("p90", 1, ", 90%", "dot"))
    for (name, errors), colour in zip(estimators.items(), (BLUE, GREEN, ORANGE), strict=True):
        for measure, panel, suffix, dash in lines:
            figures[panel].add_scatter(
                x=margins,
                y=np.broadcast_to(errors[measure], margins.shape),
                name=name + suffix,
                mode="lines",
                line={"color": colour, "dash": dash},
            )
    if volunteers:
        names, usual_margins, squares, medians, counts = zip(*volunteers, strict=True)
        who = [
            f"{label(name) or 'A volunteer'}, {count} guesses"
            for name, count in zip(names, counts, strict=True)
        ]
        for figure, errors_made in zip(figures, (squares, medians), strict=True):
            figure.add_scatter(
                x=usual_margins,
                y=errors_made,
                text=who,
                name="Our volunteers",
                mode="markers",
                marker={"color": PINK, "size": 10, "symbol": "diamond"},
            )
    return figures
