"""All that is measured on one page alone."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from chartadate.features.image import strokes
from chartadate.features.image.arrays import Grey, evenly
from chartadate.features.image.duplicates import fingerprints
from chartadate.features.image.edges import stroke_edges
from chartadate.features.image.layout import Layout, find_layout, positive
from chartadate.features.image.outlines import Outlines, trace
from chartadate.features.image.patches import mean_patches
from chartadate.features.image.pictures import at_most
from chartadate.features.image.script import EDGE_LEVEL, MINIM_HEIGHT, Script, standard_script
from chartadate.features.image.shape_context import shape_contexts
from chartadate.features.image.survey import (
    IMAGE_VERSION,
    Survey,
    page_problem,
    page_quality,
    script_height,
)
from chartadate.features.records import PageFeatures

__all__ = [
    "IMAGE_VERSION",
    "LONGEST_SIDE",
    "edge_overlay",
    "measure_page",
    "measure_page_as_paper",
    "page_problem",
    "page_quality",
    "script_height",
]

LONGEST_SIDE = 3600
MOST_POINTS = 20_000
TRAIT_POINTS = 8000
# Shorter ones are specks.
SHORTEST_OUTLINE = 10
# The paper's lengths in pixels suit its photographs of 1.5 megapixels.
PAPER_PIXELS = 1_500_000


def measure_page(grey: Grey, minim_height: float | None = None) -> PageFeatures:
    """The features of the default recipe and of hand matching; see `find_layout` for the height."""
    reading = _read(grey, minim_height)
    script, points = reading.script, reading.points
    return {
        **_shared_features(grey, reading),
        **mean_patches(script.ink, points.ahead()),
        "traits": strokes.traits(script, points[evenly(len(points), TRAIT_POINTS)]),
    }


def measure_page_as_paper(grey: Grey) -> PageFeatures:
    """The paper's cloud of shape contexts."""
    edges = stroke_edges(at_most(grey, PAPER_PIXELS))
    return {
        **_shared_features(grey, _read(grey)),
        "shape_contexts": shape_contexts(edges, MOST_POINTS),
    }


def edge_overlay(grey: Grey) -> NDArray[np.uint8]:
    """The paper's figure 3: the strokes' edges on the page, from green (weak) to yellow."""
    grey = at_most(grey, PAPER_PIXELS)
    edges = stroke_edges(grey)
    picture = np.dstack([grey] * 3)
    strength = edges.magnitude[edges.mask]
    if strength.size:
        picture[edges.mask] = 0, 220, 0
        picture[edges.mask, 0] = np.interp(strength, np.percentile(strength, [5, 95]), [0, 255])
    return picture


@dataclass(frozen=True)
class _Reading:
    layout: Layout
    script: Script
    points: Outlines
    survey: Survey


def _read(photograph: Grey, minim_height: float | None = None) -> _Reading:
    grey = positive(photograph)
    layout = find_layout(grey, minim_height)
    script = standard_script(grey, layout)
    outlines = trace(script.ink > EDGE_LEVEL, SHORTEST_OUTLINE)
    x, y = outlines.paths.T
    written = np.flatnonzero(script.written[y, x])
    centre_x, centre_y = layout.centre
    survey = Survey(
        height=len(grey),
        minim_height=layout.minim_height,
        pitch=layout.pitch,
        regularity=layout.regularity,
        contrast=layout.contrast,
        outline=len(written) / MINIM_HEIGHT,
        centre_x=centre_x,
        centre_y=centre_y,
        clarity=script.clarity,
        negative=grey is not photograph,
    )
    points = outlines.smoothed()[written[evenly(len(written), MOST_POINTS)]]
    return _Reading(layout, script, points, survey)


def _shared_features(grey: Grey, reading: _Reading) -> dict[str, NDArray]:
    """What either recipe needs to judge a page and to find its duplicates."""
    survey = reading.survey
    if not survey.written and not survey.blank:
        survey = survey._replace(sideways=_read(cv2.transpose(grey)).survey.written)
    return {
        "survey": np.array(survey),
        "bends": strokes.bends(reading.points),
        **fingerprints(grey, reading.layout),
    }
