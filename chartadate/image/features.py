"""All that is measured on one page alone."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Grey, evenly
from chartadate.image import bearing, strokes
from chartadate.image.edges import shape_contexts, stroke_edges
from chartadate.image.facts import PageFacts, PageFeatures
from chartadate.image.geometry import at_most, quarter_turned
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
    writing = _find_upright(grey, minim_height)
    script, points = writing.script, writing.points
    return {
        **_shared_features(writing),
        **mean_patches(script.ink, points.ahead()),
        "traits": strokes.traits(script, points[evenly(len(points), TRAIT_POINTS)]),
    }


def measure_page_as_paper(grey: Grey) -> PageFeatures:
    """The paper's cloud of shape contexts."""
    writing = _find_upright(grey)
    edges = stroke_edges(at_most(writing.photograph, PAPER_PIXELS))
    return {
        **_shared_features(writing),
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
    photograph: Grey
    layout: Layout
    script: Script
    points: Outlines
    bends: Floats
    facts: PageFacts


def _find_upright(photograph: Grey, minim_height: float | None = None) -> _Writing:
    """The writing of the page turned upright. Its facts still point into the page as it lies."""
    writing, turns = _find_writing(photograph), 0
    if not bearing.is_plainly_upright(writing.facts, writing.bends):
        right = _find_writing(quarter_turned(photograph, 1))
        if bearing.is_sideways(writing.facts, right.facts):
            left = _find_writing(quarter_turned(photograph, 3))
            leftwards = bearing.uprightness(left.bends) > bearing.uprightness(right.bends)
            best = (left, 3) if leftwards and left.facts.written else (right, 1)
            if bearing.is_lettering(best[0].facts, best[0].bends):
                writing, turns = best
    if minim_height is not None:
        writing = _find_writing(writing.photograph, minim_height)
    x, y = writing.facts.centre_x, writing.facts.centre_y
    x, y = {0: (x, y), 1: (y, 1 - x), 3: (1 - y, x)}[turns]
    facts = writing.facts._replace(height=len(photograph), centre_x=x, centre_y=y, turns=turns)
    return replace(writing, facts=facts)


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
    return _Writing(photograph, layout, script, points, strokes.bends(points), facts)


def _shared_features(writing: _Writing) -> dict[str, NDArray]:
    """What either recipe needs to judge a page and to find its duplicates."""
    return {
        "facts": np.array(writing.facts),
        "bends": writing.bends,
        **fingerprints(writing.photograph, writing.layout),
    }
