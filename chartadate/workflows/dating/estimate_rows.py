"""An estimate, and the figures about it that lists, queues and evaluations read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from chartadate.crowd.guesses import Guess, crowd_curve, fuse_guesses
from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange
from chartadate.dating.evidence import IMAGE, LANGUAGE
from chartadate.dating.predictions import Prediction
from chartadate.store.charters import Charter
from chartadate.store.dating.models import StoredModel

SIMULATED_MARGIN = 50
GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True)
class Estimate:
    """What the experts say of a charter, and what people add to it."""

    model: StoredModel
    prediction: Prediction
    guesses: Sequence[Guess] = ()
    bound: YearRange | None = None
    provisional: bool = False  # the model could not be asked, and will be asked again

    @cached_property
    def posterior(self) -> YearDistribution | None:
        """The experts, joined with the guesses and held to the bound."""
        posterior = self.prediction.posterior
        if self.guesses:
            posterior = fuse_guesses(posterior, self.guesses, self.model.recipe)
        return posterior.within(self.bound) if posterior and self.bound else posterior

    @cached_property
    def crowd(self) -> YearDistribution | None:
        return crowd_curve(self.guesses) if self.guesses else None


def estimate_row(charter: Charter, stated_year: int | None, estimate: Estimate) -> dict[str, Any]:
    """One row of the `estimates` table, whose schema says what each column means."""
    prediction, posterior = estimate.prediction, estimate.posterior
    experts = prediction.posterior
    curve_years = np.full((len(estimate.model.report.curve_names), 2), np.nan, "<f4")
    for index, name in enumerate(estimate.model.report.curve_names):
        if curve := prediction.curves.get(name):
            curve_years[index] = curve.median, curve.mean
    low50, high50 = posterior.quantiles(0.25, 0.75) if posterior else (None, None)
    return {
        "run_id": estimate.model.id,
        "charter_id": charter.id,
        "revision": -1 if estimate.provisional else charter.revision,
        "no_basis": prediction.no_basis,
        **_spread("", posterior),
        "mean": posterior and posterior.mean,
        "low50": low50,
        "high50": high50,
        **_spread("model_", experts),
        "model_mean": experts and experts.mean,
        **_spread("language_", prediction.curves.get(LANGUAGE)),
        **_spread("image_", prediction.curves.get(IMAGE)),
        **_spread("crowd_", estimate.crowd),
        **_against_date(experts, charter),
        "guess_count": len(estimate.guesses),
        "stated_year": stated_year,
        "curve_years": curve_years.tobytes(),
    }


def _spread(prefix: str, curve: YearDistribution | None) -> dict[str, int | None]:
    years = curve.quantiles(0.5, 0.05, 0.95) if curve else (None, None, None)
    return dict(zip((f"{prefix}estimate", f"{prefix}low90", f"{prefix}high90"), years, strict=True))


def _against_date(experts: YearDistribution | None, charter: Charter) -> dict[str, Any]:
    date = charter.years
    surprise = percentile = aided = None
    if experts and date:
        surprise = -math.log(max(experts.probability(date), 1e-30))
    if experts and date and date.closed:
        year = round(date.middle)
        before = experts.probability(YearRange(None, year - 1))
        # One year can hold much of the probability, so charters are spread evenly through it.
        within = charter.id * GOLDEN_RATIO % 1
        percentile = before + within * experts.probability(YearRange(year, year))
        person = YearRange(year - SIMULATED_MARGIN, year + SIMULATED_MARGIN)
        together = experts.within(person)
        # Beyond the model's years, the most that the two agree on is the person's nearer limit.
        aided = together.median if together else int(np.clip(experts.median, *person.ends))
    return {"surprise": surprise, "percentile": percentile, "aided_estimate": aided}
