"""The ways of training that a user can choose between."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from chartadate.features.records import PageFeatures


@dataclass(frozen=True)
class Recipe:
    name: str
    most_charters: int | None  # that it learns from

    @property
    def measure_page(self) -> Callable[[Any], PageFeatures]:
        from chartadate.features.image import page

        return page.measure_page_as_paper if self is PAPER else page.measure_page


DEFAULT = Recipe("default", None)
PAPER = Recipe("paper", 800)
RECIPES = {recipe.name: recipe for recipe in (DEFAULT, PAPER)}
