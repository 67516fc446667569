"""All that is measured on one page alone."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Grey, evenly
from chartadate.image import strokes
from chartadate.image.edges import shape_contexts, stroke_edges
from chartadate.image.facts import PageFacts, PageFeatures
from chartadate.image.geometry import at_most
from chartadate.image.patches import mean_patches
from chartadate.image.sameness import fingerprints
from chartadate.image.script import EDGE_LEVEL, MINIM_HEIGHT, Script, standard_script
from chartadate.image.strokes import Outlines, trace
from chartadate.image.written_area import Layout, find_layout, positive

LONGEST_SIDE = 3600
MOST_POINTS = 20_000
TRAIT_POINTS = 8000
# Shorter ones are specks.
SHORTEST_OUTLINE = 10
# The paper's lengths in pixels suit its photographs of 1.5 megapixels.
PAPER_PIXELS = 1_500_000


def measure_page(grey: Grey, minim_height: float | None = None) -> PageFeatures:
    """The features of the default recipe and of hand matching; see `find_layout` for the height."""
    writing = _find_writing(grey, minim_height)
    script, points = writing.script, writing.points
    return {
        **_shared_features(grey, writing),
        **mean_patches(script.ink, points.ahead()),
        "traits": strokes.traits(script, points[evenly(len(points), TRAIT_POINTS)]),
    }


def measure_page_as_paper(grey: Grey) -> PageFeatures:
    """The paper's cloud of shape contexts."""
    edges = stroke_edges(at_most(grey, PAPER_PIXELS))
    return {
        **_shared_features(grey, _find_writing(grey)),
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
class _Writing:
    layout: Layout
    script: Script
    points: Outlines
    facts: PageFacts


def _find_writing(photograph: Grey, minim_height: float | None = None) -> _Writing:
    grey = positive(photograph)
    layout = find_layout(grey, minim_height)
    script = standard_script(grey, layout)
    outlines = trace(script.ink > EDGE_LEVEL, SHORTEST_OUTLINE)
    x, y = outlines.paths.T
    written = np.flatnonzero(script.written[y, x])
    centre_x, centre_y = layout.centre
    facts = PageFacts(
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
    return _Writing(layout, script, points, facts)


def _shared_features(grey: Grey, writing: _Writing) -> dict[str, NDArray]:
    """What either recipe needs to judge a page and to find its duplicates."""
    facts = writing.facts
    if not facts.written and not facts.blank:
        facts = facts._replace(sideways=_find_writing(cv2.transpose(grey)).facts.written)
    return {
        "facts": np.array(facts),
        "bends": strokes.bends(writing.points),
        **fingerprints(grey, writing.layout),
    }
