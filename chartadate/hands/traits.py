"""A hand in a few plain figures that a palaeographer can check against the page."""

from collections.abc import Sequence

import numpy as np

from chartadate.features.image.pooling import legible, page_shares
from chartadate.features.image.survey import Traits, survey_of
from chartadate.features.records import PageFeatures


def traits(pages: Sequence[PageFeatures]) -> dict[str, float]:
    """By name on screen, over a charter's legible pages; empty if it has none."""
    pages = legible(pages)
    if not pages:
        return {}
    shares = page_shares(pages)
    mean = Traits(*(shares @ np.array([page["traits"] for page in pages])).tolist())
    pitches = [survey.pitch / survey.minim_height for survey in map(survey_of, pages)]
    return {
        "Slant to the right (degrees)": mean.slant,
        "Pen width (minim heights)": mean.pen_width,
        "Gap between strokes (minim heights)": mean.stroke_spacing,
        "Line spacing (minim heights)": float(shares @ pitches),
        "Upright strokes (% of outline)": 100 * mean.uprights,
        "Gentle curves (% of outline)": 100 * mean.curves,
        "Sharp turns (% of outline)": 100 * mean.corners,
    }
