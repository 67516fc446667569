"""One charter's posterior, with each piece of evidence in a lane beneath it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from chartadate.dates.dated_span import DatedSpan
from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange
from chartadate.dating.evidence import IMAGE, LANGUAGE
from chartadate.plots.style import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, faded, new_figure
from chartadate.workflows.dating.estimate_rows import Estimate

POSTERIOR_PIXELS = 180
LANE_PIXELS = 26
MARGIN_PIXELS = 90
_POOLED = {LANGUAGE: ("All language experts", GREEN), IMAGE: ("All image experts", ORANGE)}
_FIXED = {"fixedrange": True, "rangemode": "tozero"}


@dataclass(frozen=True)
class Lane:
    """One piece of evidence: a curve, or a stretch of years."""

    name: str
    colour: str
    evidence: YearDistribution | YearRange


def evidence_lanes(
    estimate: Estimate, date: YearRange | None, stated_year: int | None, corrected: bool
) -> list[Lane]:
    curves = estimate.prediction.curves
    # With one kind of evidence only, its pooled curve would repeat the model's.
    pooled = _POOLED if curves.keys() >= _POOLED.keys() else {}
    added_to = estimate.bound or estimate.guesses
    guesses = "Guess" if len(estimate.guesses) == 1 else f"{len(estimate.guesses)} guesses"
    candidates = [
        ("Corrected date" if corrected else "Catalogue date", RED, date),
        ("Year in the text", GREY, YearRange.of(stated_year, stated_year)),
        ("Known bound", GREY, estimate.bound),
        (guesses, PINK, estimate.crowd),
        ("Model alone", BLUE, estimate.prediction.posterior if added_to else None),
        *((*look, curves[name]) for name, look in pooled.items()),
        *((name, SKY, curve) for name, curve in curves.items() if name not in _POOLED),
    ]
    return [Lane(name, colour, evidence) for name, colour, evidence in candidates if evidence]


def shown_years(posterior: YearDistribution | None, lanes: list[Lane]) -> YearRange:
    """Years enough for the whole posterior and the bulk of every lane."""
    years = posterior.quantiles(0.005, 0.995) if posterior else []
    for lane in lanes:
        if isinstance(lane.evidence, YearRange):
            years += [end for end in (lane.evidence.low, lane.evidence.high) if end is not None]
        else:
            years += lane.evidence.quantiles(0.15, 0.85)
    padding = max(15, (max(years) - min(years)) // 6)
    return YearRange(min(years) - padding, max(years) + padding)


def within(curve: YearDistribution, years: YearRange) -> tuple[NDArray[Any], NDArray[Any]]:
    """The years in the range, and their probabilities."""
    inside = curve.inside(years)
    return curve.years[inside], curve.mass[inside]


def closed_at(years: YearRange, edges: YearRange) -> tuple[int, int]:
    """The range's ends, an open one running to the edge of the plot."""
    low, high = edges.ends
    return low if years.low is None else years.low, high if years.high is None else years.high


def bands(estimate: Estimate, shown: YearRange) -> list[tuple[str, YearRange, float]]:
    """The 90% and 50% intervals: each one's label, its years, and how strongly it is shaded."""
    if not (estimate.posterior and estimate.years):
        return []
    half, likely = estimate.posterior.interval(0.5), estimate.years
    return [(f"90%: {likely.likely}", likely.interval or shown, 0.25), (f"50%: {half}", half, 0.5)]


def posterior_figure(
    estimate: Estimate, date: YearRange | None, stated_year: int | None, corrected: bool
) -> go.Figure:
    """The posterior with its 50% and 90% intervals, and under it every curve behind it."""
    lanes = evidence_lanes(estimate, date, stated_year, corrected)
    shown = shown_years(estimate.posterior, lanes)
    pixels = POSTERIOR_PIXELS + LANE_PIXELS * len(lanes)
    traces = _posterior_traces(estimate, estimate.posterior, shown) if estimate.posterior else []
    axes = {"yaxis": {"visible": False, **_FIXED, "domain": [1 - POSTERIOR_PIXELS / pixels, 1]}}
    for index, lane in enumerate(lanes):
        floor = (len(lanes) - 1 - index) * LANE_PIXELS / pixels
        domain = [floor, floor + (LANE_PIXELS - 4) / pixels]
        axes[f"yaxis{index + 2}"] = {**_lane_axis(lane), "domain": domain}
        traces.append({**_lane_trace(lane, shown), "yaxis": f"y{index + 2}", "showlegend": False})

    figure = new_figure("Year", height=pixels + MARGIN_PIXELS)
    figure.add_traces(traces)
    x_axis = {"range": shown.ends, "anchor": "free", "position": 0, "showgrid": True}
    figure.update_layout(**axes, xaxis={**x_axis, "tickformat": "d"}, legend_traceorder="normal")
    if estimate.span:
        figure.update_layout(shapes=_unknown_ground(estimate.span, shown))
    return figure


def _unknown_ground(span: DatedSpan, shown: YearRange) -> list[dict[str, Any]]:
    first, last = shown.ends
    limits = np.clip([first, *np.ravel(span.periods), last], first, last).reshape(-1, 2).tolist()
    look = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line_width": 0}
    named = {"name": "No dated charters", "fillcolor": faded(GREY, 0.15)}
    stretches = [(start, end) for start, end in limits if start < end]
    return [
        {**look, **named, "x0": start, "x1": end, "showlegend": number == 0}
        for number, (start, end) in enumerate(stretches)
    ]


def _lane_axis(lane: Lane) -> dict[str, Any]:
    """An axis whose one tick, half way up, is the lane's name."""
    if isinstance(lane.evidence, YearDistribution):
        low, high = 0.0, 1.05 * float(lane.evidence.mass.max())
    else:
        low, high = -1.0, 1.0
    tick = {"tickvals": [(low + high) / 2], "ticktext": [lane.name], "automargin": True}
    return {**_FIXED, **tick, "range": [low, high], "showgrid": False, "zeroline": False}


def _curve(name: str, colour: str, curve: YearDistribution, shown: YearRange) -> dict[str, Any]:
    years, mass = within(curve, shown)
    return {
        "name": name,
        "x": years.tolist(),
        "y": np.round(mass, 7).tolist(),
        "mode": "lines",
        "line": {"color": colour, "width": 1.5},
        "hovertemplate": f"{name}<br>%{{x}}: %{{y:.1%}}<extra></extra>",
    }


def _posterior_traces(
    estimate: Estimate, posterior: YearDistribution, shown: YearRange
) -> list[dict[str, Any]]:
    vague = estimate.years and estimate.years.too_uncertain
    traces = [_curve("Estimate" + f": {posterior.median}" * (not vague), BLUE, posterior, shown)]
    for name, interval, opacity in bands(estimate, shown):
        years, mass = within(posterior, interval)
        traces.append(
            {
                "type": "scatter",
                "name": name,
                # Half a year more on each side, so that an interval of one year shows.
                "x": [years[0] - 0.5, *years.tolist(), years[-1] + 0.5],
                "y": np.round(_with_shoulders(posterior, years, mass), 7).tolist(),
                "mode": "none",
                "fill": "tozeroy",
                "fillcolor": faded(BLUE, opacity),
                "hoverinfo": "skip",
            }
        )
    return traces


def _with_shoulders(
    curve: YearDistribution, years: NDArray[Any], mass: NDArray[Any]
) -> NDArray[Any]:
    before, after = np.interp([years[0] - 0.5, years[-1] + 0.5], curve.years, curve.mass)
    return np.concatenate([[before], mass, [after]])


def _lane_trace(lane: Lane, shown: YearRange) -> dict[str, Any]:
    if isinstance(lane.evidence, YearDistribution):
        curve = _curve(lane.name, lane.colour, lane.evidence, shown)
        return {**curve, "fill": "tozeroy", "fillcolor": faded(lane.colour, 0.3)}
    low, high = closed_at(lane.evidence, shown)
    left = "triangle-left" if lane.evidence.low is None else "diamond"
    right = "triangle-right" if lane.evidence.high is None else "diamond"
    # The years are written on whichever side has more room.
    text, early = f" {lane.evidence} ", (low + high) / 2 > shown.middle
    return {
        "name": lane.name,
        "x": [low, high],
        "y": [0, 0],
        "mode": "lines+markers+text",
        "text": [text, ""] if early else ["", text],
        "textposition": "middle left" if early else "middle right",
        "line": {"color": lane.colour, "width": 5},
        "marker": {"color": lane.colour, "size": 12, "symbol": [left, right]},
        "cliponaxis": False,
        "hovertemplate": f"{lane.name}: {lane.evidence}<extra></extra>",
    }
