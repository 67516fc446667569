"""Volunteers' guesses as evidence of a charter's year."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats
from chartadate.crowd.reliability import WILD_SPAN, Skill, admitted_spread, error_density, margin_of
from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange

# An old scribe or a shared handbook misleads everyone alike, by about this many years,
_SHARED_SPREAD = 20.0
# and now and then altogether. No number of guesses averages these two away.
_ALL_MISLED = 0.05
_PADDING = 150


@dataclass(frozen=True)
class Guess:
    years: YearRange
    skill: Skill = field(default_factory=Skill)


def fuse_guesses(
    posterior: YearDistribution | None, guesses: Sequence[Guess], recipe: str = "default"
) -> YearDistribution | None:
    """The experts' posterior times the likelihood of the guesses. Either may be missing."""
    if not guesses:
        return posterior
    if posterior is None:
        return crowd_curve(guesses)
    if recipe == "paper":
        return _fuse_as_paper(posterior, guesses)
    likelihood = _crowd_likelihood(guesses, posterior.years)
    return YearDistribution.from_weights(posterior.first_year, posterior.mass * likelihood)


def crowd_curve(guesses: Sequence[Guess]) -> YearDistribution:
    """What one or more guesses say by themselves."""
    ends = [end for g in guesses for end in (g.years.low, g.years.high) if end is not None]
    years = np.arange(min(ends) - _PADDING, max(ends) + _PADDING + 1)
    return YearDistribution.from_weights(int(years[0]), _crowd_likelihood(guesses, years))


def top_hat(guess: YearRange, years: NDArray[np.int64]) -> Floats:
    """The paper's first model of a person, as a log-likelihood: the year is in the range."""
    return np.where(_years_outside(guess, years) > 0, -np.inf, 0.0)


def gaussian(guess: YearRange, years: NDArray[np.int64]) -> Floats:
    """The paper's second model, as a log-likelihood: the margin is a standard deviation."""
    if not guess.closed:
        return -0.5 * (_years_outside(guess, years) / _SHARED_SPREAD) ** 2
    return -0.5 * ((years - guess.middle) / max(margin_of(guess), 0.5)) ** 2


def _fuse_as_paper(posterior: YearDistribution, guesses: Sequence[Guess]) -> YearDistribution:
    """Multiply by top-hats or, where these leave no year at all, by Gaussians."""
    with np.errstate(divide="ignore"):
        log_mass = np.log(posterior.mass)
    fused = log_mass + sum(top_hat(guess.years, posterior.years) for guess in guesses)
    if np.isneginf(fused).all():
        fused = log_mass + sum(gaussian(guess.years, posterior.years) for guess in guesses)
    return YearDistribution.from_log(posterior.first_year, fused)


def _crowd_likelihood(guesses: Sequence[Guess], years: NDArray[np.int64]) -> Floats:
    """Guesses are independent only given the year that the charter seems to be from."""
    seeming_years = np.arange(years[0] - _PADDING, years[-1] + _PADDING + 1)
    log_likelihood = np.sum([np.log(_likelihood(g, seeming_years)) for g in guesses], axis=0)
    seeming = YearDistribution.from_log(int(seeming_years[0]), log_likelihood).mass
    shared_error = error_density(np.arange(-_PADDING, _PADDING + 1), _SHARED_SPREAD)
    return (1 - _ALL_MISLED) * np.convolve(seeming, shared_error, "valid") + _ALL_MISLED / WILD_SPAN


def _likelihood(guess: Guess, years: NDArray[np.int64]) -> Floats:
    skill = guess.skill
    if guess.years.closed:
        spread = skill.overconfidence * admitted_spread(margin_of(guess.years))
        own_spread = np.sqrt(max(spread**2 - _SHARED_SPREAD**2, spread**2 / 4))
        honest = error_density(guess.years.middle - skill.bias - years, own_spread)
    else:
        # "Before 1400" is true of about half of all years, and says nothing among those.
        outside = _years_outside(guess.years, years + skill.bias)
        honest = error_density(outside, skill.spread) / error_density(0, skill.spread)
        honest *= 2 / WILD_SPAN
    return (1 - skill.wild_share) * honest + skill.wild_share / WILD_SPAN


def _years_outside(guess: YearRange, years: NDArray[np.number]) -> Floats:
    return np.abs(years - np.clip(years, guess.low, guess.high)).astype(np.float64)
