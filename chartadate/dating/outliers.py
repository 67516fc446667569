"""How far the evidence disagrees with charters' dates, and with itself."""

import math
from enum import Enum
from typing import Any

import numpy as np

from chartadate.arrays import Floats, Mask
from chartadate.dates.caveats import Caveat
from chartadate.dates.ranges import YearEstimate

# A year began at Christmas, Lady Day or Easter, so a stated year may be one off and still right.
YEAR_STYLE_SLACK = 1
# A very wide interval is at least this long, and half as long again as the collection's usual.
VERY_WIDE_YEARS = 80


class Doubt(Enum):
    DATE = "Unlikely date"
    SCRIPT = "Script against wording"
    CROWD = "Volunteers against model"
    STATED = "Stated year against catalogue"
    WIDE = "Very uncertain"
    UNDATED = "Undated"

    @classmethod
    def named(cls, name: str | None) -> "Doubt | None":
        """The doubt that a link names, as in ?queue=script."""
        return cls.__members__.get((name or "").upper())


# A record for each charter, with NaN where it has no such figure. A source's three are its median
# and the ends of its 90% interval, of which an open one is NaN too.
SOURCES = ("", "model_", "language_", "image_", "crowd_")
FIGURES = (
    *("year_min", "year_max", "surprise", "percentile", "stated_year", "guess_count"),
    *("width", "caveats"),
    *(source + part for source in SOURCES for part in ("estimate", "low90", "high90")),
)
Figures = Any  # a record array, or one of its records
# For each doubt, the charters that it applies to, and how pressing it is for each.
Doubts = dict[Doubt, tuple[Mask, Floats]]


def estimate_by(source: str, figures: Figures) -> YearEstimate | None:
    parts = figures[source + "estimate"], figures[source + "low90"], figures[source + "high90"]
    year, low, high = [None if math.isnan(part) else int(part) for part in parts]
    too_uncertain = not source and bool(int(figures["caveats"]) & Caveat.TOO_UNCERTAIN)
    return None if year is None else YearEstimate(year, low, high, too_uncertain)


def doubts(f: Figures, usual_width: float) -> Doubts:
    """`usual_width` is that of the collection's 90% intervals."""

    def beyond_date(low: Floats, high: Floats) -> Floats:
        return np.maximum(np.nan_to_num(f.year_min - high), np.nan_to_num(low - f.year_max))

    def gap(one: str, other: str) -> Floats:
        """The years between two intervals; not positive if they overlap."""
        lows, highs = ([f[source + end] for source in (one, other)] for end in ("low90", "high90"))
        return np.fmax(lows[0] - highs[1], lows[1] - highs[0])

    miss = beyond_date(f.model_estimate, f.model_estimate)
    stated_gap = beyond_date(f.stated_year, f.stated_year)
    stated_otherwise = stated_gap > YEAR_STYLE_SLACK
    text_sides_with_model = stated_otherwise & (abs(f.stated_year - f.model_estimate) < miss)
    text_sides_with_date = np.isfinite(f.stated_year) & ~stated_otherwise
    # How improbable the date is, in nats. A near miss of a sharp posterior is more often the
    # model's fault than the catalogue's, so the first 40 years of distance count too. So does the
    # year in the text, a witness that the model never hears.
    suspicion = f.surprise + miss.clip(max=40) / 8
    suspicion += 3 * text_sides_with_model - 3 * text_sides_with_date
    # Under a wide posterior every single year is improbable, so that alone is no ground for doubt.
    off_centre = (abs(f.percentile - 0.5) > 0.35) | text_sides_with_model
    unlikely = (beyond_date(f.model_low90, f.model_high90) > 0) | (suspicion >= 7.5) & off_centre
    model_objects = (f.stated_year < f.model_low90) | (f.stated_year > f.model_high90)
    model_agrees = np.isfinite(f.model_estimate) & ~model_objects
    script, crowd, width = gap("image_", "language_"), gap("crowd_", "model_"), f.width
    too_uncertain = (f.caveats.astype(int) & Caveat.TOO_UNCERTAIN) > 0
    return {
        Doubt.DATE: (unlikely, suspicion),
        Doubt.SCRIPT: (script > 0, script),
        Doubt.CROWD: (crowd > 0, crowd),
        Doubt.STATED: (stated_otherwise, stated_gap + 1e4 * model_agrees),
        Doubt.WIDE: (too_uncertain | (width >= max(VERY_WIDE_YEARS, 1.5 * usual_width)), width),
        Doubt.UNDATED: (np.isnan(np.fmax(f.year_min, f.year_max)) & np.isfinite(width), -width),
    }
