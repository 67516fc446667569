"""An estimate, and the figures about it that lists, queues and evaluations read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from chartadate.crowd.guesses import Guess, crowd_curve, fuse_guesses
from chartadate.dates.caveats import Caveat
from chartadate.dates.dated_span import DatedSpan
from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearEstimate, YearRange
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
    def span(self) -> DatedSpan | None:
        """The dated years behind the chief kind of evidence that was heard."""
        heard = (kind for kind in self.model.report.spans if kind in self.prediction.curves)
        return span_of(self.model, next(heard, ""))

    @cached_property
    def posterior(self) -> YearDistribution | None:
        """The experts, joined with the guesses and held to the bound."""
        posterior = self.prediction.posterior
        if posterior and self.span:
            told = filter(None, [self.bound, *(guess.years for guess in self.guesses)])
            posterior = self.span.extended(posterior, list(told))
        if self.guesses:
            posterior = fuse_guesses(posterior, self.guesses, self.model.recipe)
        return posterior.within(self.bound) if posterior and self.bound else posterior

    @cached_property
    def years(self) -> YearEstimate | None:
        """What every page, list and file says."""
        years = years_of(self.posterior, self.span, self.bound)
        return replace(years, too_uncertain=False) if years and self.overruled else years

    @cached_property
    def by_experts(self) -> YearEstimate | None:
        return years_of(self.prediction.posterior, self.span)

    @property
    def overruled(self) -> bool:
        """Whether the bound leaves next to nothing of what the experts say."""
        experts = self.prediction.posterior
        return bool(experts and self.bound and experts.probability(self.bound) < 0.05)

    @property
    def caveats(self) -> Caveat:
        caveats, years = Caveat(self.prediction.caveats), self.years
        if years and years.too_uncertain:
            return caveats | Caveat.TOO_UNCERTAIN
        if years and self.posterior and years.interval != self.posterior.interval(0.9):
            return caveats | Caveat.EDGE_OF_DATED_YEARS
        return caveats

    @cached_property
    def crowd(self) -> YearDistribution | None:
        return crowd_curve(self.guesses) if self.guesses else None


def span_of(model: StoredModel, kind: str) -> DatedSpan | None:
    return DatedSpan(**span) if (span := model.report.spans.get(kind)) else None


def years_of(
    curve: YearDistribution | None, span: DatedSpan | None, bound: YearRange | None = None
) -> YearEstimate | None:
    if curve is None:
        return None
    if span:
        return span.estimate(curve, bound)
    year, low, high = curve.quantiles(0.5, 0.05, 0.95)
    return YearEstimate(year, low, high)


def estimate_row(charter: Charter, stated_year: int | None, estimate: Estimate) -> dict[str, Any]:
    """One row of the `estimates` table, whose schema says what each column means."""
    prediction, posterior = estimate.prediction, estimate.posterior
    experts = prediction.posterior
    curve_years = np.full((len(estimate.model.report.curve_names), 2), np.nan, "<f4")
    for index, name in enumerate(estimate.model.report.curve_names):
        if curve := prediction.curves.get(name):
            curve_years[index] = curve.median, curve.mean
    low, low50, high50, high = posterior.quantiles(0.05, 0.25, 0.75, 0.95) if posterior else [0] * 4
    language, image = (
        years_of(prediction.curves.get(kind), span_of(estimate.model, kind))
        for kind in (LANGUAGE, IMAGE)
    )
    return {
        "run_id": estimate.model.id,
        "charter_id": charter.id,
        "revision": -1 if estimate.provisional else charter.revision,
        "no_basis": prediction.no_basis,
        **_spread("", estimate.years),
        "mean": posterior and posterior.mean,
        "low50": posterior and low50,
        "high50": posterior and high50,
        "width": posterior and high - low,
        "caveats": int(estimate.caveats),
        **_spread("model_", estimate.by_experts),
        "model_mean": experts and experts.mean,
        **_spread("language_", language),
        **_spread("image_", image),
        **_spread("crowd_", years_of(estimate.crowd, None)),
        **_against_date(experts, charter),
        "guess_count": len(estimate.guesses),
        "stated_year": stated_year,
        "curve_years": curve_years.tobytes(),
    }


def _spread(prefix: str, years: YearEstimate | None) -> dict[str, int | None]:
    figures = (years.year, years.low, years.high) if years else (None, None, None)
    return dict(
        zip((f"{prefix}estimate", f"{prefix}low90", f"{prefix}high90"), figures, strict=True)
    )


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
