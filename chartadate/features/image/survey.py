"""A page's plain facts, and what they say of its use as evidence."""

from typing import NamedTuple

import numpy as np

from chartadate.features.image.script import MINIM_HEIGHT
from chartadate.features.records import PageFeatures


class Survey(NamedTuple):
    height: float  # of the image; all lengths are in its pixels
    minim_height: float
    pitch: float
    regularity: float
    contrast: float
    outline: float  # the length of all strokes' outlines, in minim heights


def survey_of(features: PageFeatures) -> Survey:
    return Survey(*features["survey"].tolist())


def page_problem(features: PageFeatures) -> str:
    """Why the page says nothing about a hand or a date, or "" if it does."""
    survey = survey_of(features)
    if survey.contrast < 0.04:
        return "the page is blank"
    if survey.outline < 50:
        return "no handwriting was found"
    return ""


def page_quality(features: PageFeatures) -> float:
    """From 0 to 1: whether there is enough writing, and it is sharp and dark enough."""
    if page_problem(features):
        return 0.0
    survey = survey_of(features)
    enough = (
        survey.outline / 2000,
        survey.minim_height / (0.75 * MINIM_HEIGHT),
        survey.contrast / 0.3,
    )
    return float(np.minimum(enough, 1).prod() ** 0.5)


def script_height(features: PageFeatures) -> float:
    """The height of a minim, as a share of the image's height."""
    survey = survey_of(features)
    return survey.minim_height / survey.height
