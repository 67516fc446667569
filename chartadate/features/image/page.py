"""All that is measured on one page alone."""

import numpy as np
from numpy.typing import NDArray

from chartadate.features.image import strokes
from chartadate.features.image.duplicates import thumbnail
from chartadate.features.image.edges import stroke_edges
from chartadate.features.image.layout import find_layout
from chartadate.features.image.outlines import Outlines, trace
from chartadate.features.image.pictures import Grey, at_most, evenly
from chartadate.features.image.script import EDGE_LEVEL, MINIM_HEIGHT, Script, standard_script
from chartadate.features.image.shape_context import shape_contexts
from chartadate.features.image.survey import Survey, page_problem, page_quality, script_height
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

# Raise it whenever a page would measure differently, so that cached features are made again.
IMAGE_VERSION = 1
LONGEST_SIDE = 3600
MOST_POINTS = 20_000
# The paper's lengths in pixels suit its photographs of 1.5 megapixels.
PAPER_PIXELS = 1_500_000


def measure_page(grey: Grey) -> PageFeatures:
    """The features of the default recipe and of hand matching."""
    script, points, facts = _read_page(grey)
    points = points[evenly(len(points), MOST_POINTS)]
    return {**facts, "bends": strokes.bends(points), "widths": strokes.widths(script, points)}


def measure_page_as_paper(grey: Grey) -> PageFeatures:
    """The paper's cloud of shape contexts."""
    edges = stroke_edges(at_most(grey, PAPER_PIXELS))
    return {**_read_page(grey)[2], "shape_contexts": shape_contexts(edges, MOST_POINTS)}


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


def _read_page(grey: Grey) -> tuple[Script, Outlines, PageFeatures]:
    layout = find_layout(grey)
    script = standard_script(grey, layout)
    outlines = trace(script.ink > EDGE_LEVEL, shortest=10)
    x, y = outlines.paths.T
    points = outlines.smoothed()[script.written[y, x]]
    survey = Survey(
        height=len(grey),
        minim_height=layout.minim_height,
        pitch=layout.pitch,
        regularity=layout.regularity,
        contrast=layout.contrast,
        outline=len(points) / MINIM_HEIGHT,
    )
    return script, points, {"survey": np.array(survey), "thumbnail": thumbnail(script)}
