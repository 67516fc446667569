"""How far a volunteer's guesses can be trusted, learned from charters whose date is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from chartadate.arrays import Floats
from chartadate.batches import batched
from chartadate.dates.ranges import YearRange

# A wild guess is as likely to fall anywhere in about this many years.
WILD_SPAN = 500.0
# Script alone dates nothing more closely than this, however narrow the range that was given.
_LEAST_SPREAD = 20.0


class Trial(NamedTuple):
    """A blind guess at a dated charter."""

    guess: YearRange
    truth: YearRange


@dataclass(frozen=True)
class Skill:
    """One volunteer's errors. The defaults are what we expect of a newcomer."""

    bias: float = 0.0  # years; positive for one who guesses too late
    spread: float = 42.0  # years of error around the bias, at the volunteer's usual margin
    overconfidence: float = 1.2  # real errors over those that their margins admit to
    wild_share: float = 0.15  # guesses that have nothing to do with the charter
    count: int = 0


def admitted_spread(margin: Any) -> Any:
    """The standard deviation that a guess of plus or minus `margin` years admits to."""
    return np.sqrt(margin**2 / 3 + _LEAST_SPREAD**2)


def error_density(error: Any, spread: Any) -> Any:
    """Student's t with five degrees of freedom, scaled to the standard deviation `spread`."""
    base = 1 + (error / spread) ** 2 / 3
    return 0.4900701 / (spread * base * base * base)


# Every skill that we consider, as (bias, overconfidence, wild share), and its prior probability.
_BIAS = np.arange(-150, 151, 6, dtype=np.float32)[:, None, None]
_OVERCONFIDENCE = np.geomspace(0.3, 4.8, 9, dtype=np.float32)[None, :, None]
_WILD_SHARE = np.array([0.01, 0.1, 0.5, 0.99], dtype=np.float32)[None, None, :]
_LOG_PRIOR = (
    np.log(error_density(_BIAS, 25.0))
    - 0.5 * (np.log(_OVERCONFIDENCE / Skill.overconfidence) / 0.5) ** 2
    + np.log([0.6, 0.25, 0.06, 0.09])
)


def learn_skill(trials: Sequence[Trial]) -> Skill:
    """The expected skill of the volunteer who made these guesses. Few guesses move it little."""
    usable = [trial for trial in trials if _usable(trial)]
    return _expected_skill(_log_posterior(usable), _usual_spread(usable), len(usable))


def held_out_skills(trials: Sequence[Trial]) -> list[Skill]:
    """For each of one volunteer's trials, the skill that all the others show."""
    usable = [trial for trial in trials if _usable(trial)]
    total, usual = _log_posterior(usable), _usual_spread(usable)
    return [
        _expected_skill(total - _log_likelihood([trial]), usual, len(usable) - 1)
        if _usable(trial)
        else _expected_skill(total, usual, len(usable))
        for trial in trials
    ]


def _usable(trial: Trial) -> bool:
    return trial.guess.closed and trial.truth.closed


def margin_of(years: YearRange) -> float:
    return years.middle - years.ends[0]


def _usual_spread(trials: Sequence[Trial]) -> float:
    return float(admitted_spread(np.median([margin_of(trial.guess) for trial in trials] or [50])))


def _log_posterior(trials: Sequence[Trial]) -> Floats:
    return sum(map(_log_likelihood, batched(trials, 128)), _LOG_PRIOR)


def _log_likelihood(trials: Sequence[Trial]) -> Floats:
    rows = [(g.middle - truth.middle, margin_of(g), margin_of(truth)) for g, truth in trials]
    error, margin, vagueness = np.array(rows, dtype=np.float32).T[:, :, None, None, None]
    spread = np.sqrt((_OVERCONFIDENCE * admitted_spread(margin)) ** 2 + vagueness**2 / 3)
    density = (1 - _WILD_SHARE) * error_density(error - _BIAS, spread) + _WILD_SHARE / WILD_SPAN
    return np.log(density).sum(axis=0, dtype=np.float64)


def _expected_skill(log_posterior: Floats, usual_spread: float, count: int) -> Skill:
    if not count:
        return Skill()
    weights = np.exp(log_posterior - log_posterior.max())
    wild_share = float((weights * _WILD_SHARE).sum() / weights.sum())
    # Bias and spread describe the guesses that are not wild.
    weights = (weights * (1 - _WILD_SHARE)).sum(axis=2, keepdims=True)
    weights /= weights.sum()
    bias = float((weights * _BIAS).sum())
    variance = (weights * ((_OVERCONFIDENCE * usual_spread) ** 2 + (_BIAS - bias) ** 2)).sum()
    spread = float(np.sqrt(variance))
    return Skill(bias, spread, spread / usual_spread, wild_share, count)
