"""The crowd's guesses as the model may use them, and how good they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean, median

from chartadate.crowd.guesses import Guess
from chartadate.crowd.reliability import Skill, Trial, held_out_skills, learn_skill, margin_of
from chartadate.store.collection import Collection
from chartadate.store.desk import guesses as store
from chartadate.store.desk.guesses import Made, StoredGuess

# People improve, so their skill is that of their latest guesses.
RECENT_TRIALS = 200


def crowd_guesses(
    collection: Collection, ids: Iterable[int] | None = None
) -> dict[int, list[Guess]]:
    """Each person's last guess that may be fused, with a skill not learned from that charter."""
    with collection.reading() as db:
        found = store.guesses_at(db, ids)
        latest = {(guess.charter_id, guess.account_id): guess for guess in found if _fusable(guess)}
        trials = _trials_by_account(store.guesses_by(db, {account for _, account in latest}))
    recent = {account: dict(list(own.items())[-RECENT_TRIALS:]) for account, own in trials.items()}
    skills = {account: _skill(tuple(own.values())) for account, own in recent.items()}
    held_out = {
        account: dict(zip(own, _held_out_skills(tuple(own.values())), strict=True))
        for account, own in recent.items()
        if any((charter_id, account) in latest for charter_id in own)
    }
    guesses = defaultdict(list)
    for (charter_id, account), guess in latest.items():
        skill = held_out.get(account, {}).get(charter_id) or skills.get(account, Skill())
        guesses[charter_id].append(Guess(guess.years, skill))
    return dict(guesses)


def _fusable(guess: StoredGuess) -> bool:
    # One made after the answer would only count the model twice.
    return guess.made is Made.BLIND or (guess.made is Made.AFTER_READING and not guess.truth)


_skill = lru_cache(maxsize=256)(learn_skill)
_held_out_skills = lru_cache(maxsize=256)(held_out_skills)


def _trials_by_account(guesses: Sequence[StoredGuess]) -> dict[int, dict[int, Trial]]:
    """Each person's scored guesses by charter, oldest first."""
    trials: dict[int, dict[int, Trial]] = defaultdict(dict)
    for guess in guesses:
        if guess.scored and guess.truth:
            trials[guess.account_id][guess.charter_id] = Trial(guess.years, guess.truth)
    return trials


def trial_error(trial: Trial) -> float:
    """Years from the date to the middle of the guess; positive where the guess is too late."""
    return trial.guess.middle - trial.truth.middle


def volunteer_errors(collection: Collection) -> list[tuple[str, float, float, float, int]]:
    """Each volunteer's name (if they agreed), usual margin, MSE, median error and blind guesses."""
    with collection.reading() as db:
        trials = _trials_by_account(store.guesses_at(db))
        names = store.listed_names(db)
    return [
        (
            names.get(account, ""),
            median(margin_of(trial.guess) for trial in own.values()),
            fmean(trial_error(trial) ** 2 for trial in own.values()),
            median(abs(trial_error(trial)) for trial in own.values()),
            len(own),
        )
        for account, own in trials.items()
    ]
