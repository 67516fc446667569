"""What goes into a dating model and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange
from chartadate.features.records import PageFeatures, PlainText

# Names of the curves that pool all experts of one kind.
LANGUAGE = "Language"
IMAGE = "Image"


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the experts may see of one charter. Any part may be missing."""

    text: PlainText = PlainText("")  # noqa: RUF009
    pages: tuple[PageFeatures, ...] = ()
    letterforms: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Example:
    """A charter of the collection. It trains if it has a date, and is predicted in any case."""

    key: int
    evidence: Evidence
    date: YearRange | None = None
    group: str = ""


@dataclass(frozen=True, eq=False)
class Prediction:
    """One charter's posterior, or in `no_basis` the reason why it has none."""

    posterior: YearDistribution | None
    no_basis: str = ""
    # Each expert that applies, by its name on screen, then LANGUAGE and IMAGE.
    curves: Mapping[str, YearDistribution] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Predictions:
    """Many charters' predictions on one grid of years. Rows of zeros do not apply."""

    first_year: int
    posterior: NDArray[np.float32]  # (charters, years); rows sum to one
    no_basis: list[str]
    curves: Mapping[str, NDArray[Any]]  # each (charters, years), in any scale and float type

    def __getitem__(self, row: int) -> Prediction:
        if self.no_basis[row]:
            return Prediction(None, self.no_basis[row])
        curves = {
            name: YearDistribution.from_weights(self.first_year, weights[row])
            for name, weights in self.curves.items()
            if weights[row].any()
        }
        posterior = YearDistribution.from_weights(self.first_year, self.posterior[row])
        return Prediction(posterior, curves=curves)


@dataclass(frozen=True)
class LearningPoint:
    """Held-out errors after learning from `size` charters (the paper's figure 7)."""

    size: int
    evidence: str  # LANGUAGE, IMAGE or "All"
    mse: float
    deciles: tuple[float, ...]  # the 10th to 90th percentiles of the absolute error
