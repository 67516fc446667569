"""Which part of a dated page to show beside a guess."""

from chartadate.features.image.survey import script_height, survey_of
from chartadate.hands.samples import Box
from chartadate.store.charters import Page
from chartadate.store.collection import Collection
from chartadate.workflows.evidence import cached_page_features

MINIMS_WIDE = 22
ASPECT = 1.7


def strip_of_script(collection: Collection, page: Page) -> Box:
    """The most solid writing, at one size of script for all pages."""
    # Until a training has measured the page: just above the middle, clear of margin and seal.
    x, y, width = 0.5, 0.42, 0.3
    features = cached_page_features(collection, [page.image_hash]).get(page.image_hash)
    if features and (survey := survey_of(features)).written:
        x, y = survey.centre_x, survey.centre_y
        width = min(MINIMS_WIDE * script_height(features) * page.height / page.width, 1)
    height = min(width * page.width / page.height / ASPECT, 1)
    return _start(x, width), _start(y, height), width, height


def _start(centre: float, size: float) -> float:
    return min(max(centre - size / 2, 0), 1 - size)
