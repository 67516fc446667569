"""The posterior and its lanes as plain shapes, for a report that needs no scripts."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange
from chartadate.plots.posterior import Lane, bands, closed_at, shown_years, within
from chartadate.plots.style import BLUE
from chartadate.workflows.dating.estimate_rows import Estimate

WIDTH = 400
LETTER_WIDTH = 4.7
POSTERIOR_HEIGHT = 90
LANE_HEIGHT = 14
TICK_STEPS = (10, 20, 50, 100, 200, 500)


@dataclass
class Drawing:
    floor: int  # where the last lane ends, counted downwards
    height: int
    width: int = WIDTH
    shapes: list[tuple[str, str, float]] = field(default_factory=list)  # points, colour, opacity
    labels: list[tuple[int, str]] = field(default_factory=list)
    ticks: list[tuple[float, int]] = field(default_factory=list)


def draw_posterior(estimate: Estimate, lanes: list[Lane]) -> Drawing:
    posterior = estimate.posterior
    assert posterior is not None
    shown = shown_years(posterior, lanes)
    first, last = shown.ends
    floor = POSTERIOR_HEIGHT + LANE_HEIGHT * len(lanes)
    drawing = Drawing(floor, floor + 14)
    names_width = LETTER_WIDTH * max([21, *(len(lane.name) for lane in lanes)])

    def across(year: float) -> float:
        return round(names_width + (year - first) / (last - first) * (WIDTH - names_width), 1)

    def add(corners: Iterable[tuple[float, float]], colour: str, opacity: float) -> None:
        points = " ".join(f"{across(year)},{y:.1f}" for year, y in corners)
        drawing.shapes.append((points, colour, opacity))

    def area(
        curve: YearDistribution, part: YearRange, base: int, height: int
    ) -> list[tuple[float, float]]:
        years, mass = within(curve, part)
        tops = base - height * mass / curve.mass.max()
        return [(years[0] - 0.5, base), *zip(years, tops, strict=True), (years[-1] + 0.5, base)]

    add(area(posterior, shown, POSTERIOR_HEIGHT, POSTERIOR_HEIGHT - 4), BLUE, 0)
    for row, (name, part, opacity) in enumerate(bands(estimate, shown)):
        add(area(posterior, part, POSTERIOR_HEIGHT, POSTERIOR_HEIGHT - 4), BLUE, opacity)
        drawing.labels.append((10 + 12 * row, name))
    for row, lane in enumerate(lanes, start=1):
        base = POSTERIOR_HEIGHT + row * LANE_HEIGHT
        drawing.labels.append((base - 4, lane.name))
        if isinstance(lane.evidence, YearDistribution):
            add(area(lane.evidence, shown, base, LANE_HEIGHT - 3), lane.colour, 0.3)
        else:
            low, high = closed_at(lane.evidence, shown)
            reach = max(0.5, (last - first) / 200)
            left, right, top = low - reach, high + reach, base - LANE_HEIGHT + 6
            add([(left, base), (left, top), (right, top), (right, base)], lane.colour, 0.6)

    step = next((each for each in TICK_STEPS if (last - first) / each <= 7), TICK_STEPS[-1])
    years = range(first - first % step + step, last, step)
    drawing.ticks = [(across(year), year) for year in years if across(year) < WIDTH - 12]
    return drawing
