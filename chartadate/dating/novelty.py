"""How far an ensemble may be trusted with evidence unlike what it has learned from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from chartadate.arrays import Floats, Indices, Mask
from chartadate.dates.caveats import Caveat
from chartadate.dating.evidence import IMAGE, LANGUAGE, Evidence
from chartadate.dating.experts.shard import Inputs, Outputs, Shard
from chartadate.dating.experts.spaces import NgramSpace
from chartadate.dating.experts.vectorizers import OUTLINES, WORD_FORMS, WORDING
from chartadate.image.facts import page_quality
from chartadate.text.modern_words import MODERN_WORDS
from chartadate.text.ngrams import count_ngrams
from chartadate.text.plain import plain_text
from chartadate.text.signs import as_abbreviated

# An n-gram in more than this share of the dated texts belongs to their language.
_NATIVE = 0.005
# A short text repeats little, so all its n-grams count as so many repeats, at half their rarity.
_PSEUDO_REPEATS = 10
_MODERN_SHARE, _FEWEST_MODERN_WORDS = 0.13, 3
_ENOUGH_LETTERS, _FRAGMENT = 40, 300
# Abbreviations repeat too, and can make a text of the collection's own language this strange.
_ABBREVIATED = 0.14
# The outlines of a medieval hand lie nearer than this to some other; print seldom does.
_FARTHEST_HANDS = 0.65
# Doubt is full one such step beyond the strangest dated charters. At six there is no basis.
_STEPS = {LANGUAGE: 0.04, IMAGE: 0.055}
# Under a half, so that the estimate stays where it was, while its interval takes in most years.
_MOST_DOUBT = 0.35


def measure_novelty(
    outputs: Outputs, evidences: Sequence[Evidence], inputs: Inputs, shard: Shard, groups: Indices
) -> None:
    """Note how much evidence each charter has, and how like the dated charters' it is."""
    held_out = shard.targets.held_out(groups)
    forms, wording = shard.spaces.get(WORD_FORMS), shard.spaces.get(WORDING)
    if OUTLINES in shard.spaces:
        outputs["amount"] = [100 * max(map(page_quality, e.pages)) for e in evidences]
        distances = shard.spaces[OUTLINES].distances(inputs[OUTLINES], held_out)
        nearest = np.min(distances, axis=1, where=~held_out, initial=1)
        outputs["strangeness"] = np.log(np.sqrt(2 * nearest) + 0.01)
        outputs["familiarity"] = -outputs["strangeness"]
    elif isinstance(forms, NgramSpace) and isinstance(wording, NgramSpace):
        texts = list(inputs[WORD_FORMS])
        outputs["amount"] = [len(text) for text in texts]
        outputs["familiarity"], outputs["strangeness"] = _text_novelty(texts, forms, held_out)
        shares = wording.shares_of(_modern_words())
        strange = frozenset(np.array(_modern_words())[shares <= 2 * _NATIVE].tolist())
        outputs["modern"] = [_looks_modern(text, strange) for text in texts]


def _text_novelty(texts: Sequence[str], space: NgramSpace, held_out: Mask) -> tuple[Floats, Floats]:
    """The log odds that an n-gram of each text is known, and how rare those are that it repeats.

    Mistakes lower the first, but only another language repeats its strange spellings.
    """
    asked, native = count_ngrams(texts, space.ngrams), _NATIVE * held_out.shape[1]
    users, repeats = space.count_users(asked, held_out, int(4 * native) + 1), asked.counts - 1
    rarity = native / (native + users)
    known, unknown, rare, repeated, rare_repeated = (
        np.bincount(asked.texts, weights, len(texts))
        for weights in (users > 0, users == 0, rarity, repeats, repeats * rarity)
    )
    rare_repeated += _PSEUDO_REPEATS / 2 * rare / (known + unknown).clip(1)
    return np.log((known + 0.3) / (unknown + 1)), rare_repeated / (repeated + _PSEUDO_REPEATS)


@cache
def _modern_words() -> list[str]:
    return as_abbreviated(plain_text(" ".join(MODERN_WORDS))).split()


def _looks_modern(text: str, strange: frozenset[str]) -> bool:
    words = text.split()
    modern = [word for word in words if word in strange]
    return len(modern) >= _MODERN_SHARE * len(words) and len(set(modern)) >= _FEWEST_MODERN_WORDS


@dataclass(frozen=True)
class Limits:
    """What an ensemble's dated charters were like. The default ones limit nothing."""

    kind: str = ""
    strange: float = 1e9  # from this strangeness up, the curve widens
    alien: float = 1e9  # from here up, there is no basis
    enough: float = 0  # below this amount, the curve widens
    familiar: float = -1e9  # below this familiarity, a text is a bad copy or modern
    short: float = 0  # below this amount, a text is a fragment

    @classmethod
    def fit(cls, kind: str, outputs: Outputs) -> "Limits":
        """From the held-out outputs of the dated charters."""
        if kind not in _STEPS:
            return cls()
        strange, reach = float(np.percentile(outputs["strangeness"], 96)), 6 * _STEPS[kind]
        if kind == LANGUAGE:
            strange, familiar = max(strange, _ABBREVIATED), np.percentile(outputs["familiarity"], 5)
            short = min(_FRAGMENT, float(np.median(outputs["amount"])) / 2)
            return cls(kind, strange, strange + reach, _ENOUGH_LETTERS, float(familiar), short)
        alien = max(strange + reach, float(np.log(_FARTHEST_HANDS)))
        return cls(kind, strange, alien, float(np.percentile(outputs["amount"], 20)))

    def admit(self, outputs: Outputs) -> Mask:
        modern = outputs["modern"] & (outputs["familiarity"] < self.familiar)
        return (outputs["strangeness"] <= self.alien) & ~modern

    def widened(self, log_curves: Floats, outputs: Outputs) -> Floats:
        """Flatten curves (heads, charters, years) of scant evidence, and for strange evidence give
        some of the probability to all years alike. The highest of each curve is 0."""
        log_curves = log_curves * self._plenty(outputs)[:, None]
        log_curves -= log_curves.max(axis=2, keepdims=True)
        if len(rows := np.flatnonzero(doubt := self._doubt(outputs))):
            heights, odds = np.exp(log_curves[:, rows]), doubt[rows] / (1 - doubt[rows])
            floor = odds[:, None] * heights.mean(axis=2, keepdims=True)
            log_curves[:, rows] = np.log((heights + floor) / (1 + floor))
        return log_curves

    def caveats(self, outputs: Outputs) -> Indices:
        """As `Caveat` flags, why each curve is wider than usual."""
        unlike = self._doubt(outputs) > 0.03
        if self.kind != LANGUAGE:
            return Caveat.UNLIKE_SCRIPT * unlike | Caveat.POOR_IMAGE * (self._plenty(outputs) < 0.8)
        odd = ~unlike & (outputs["familiarity"] < self.familiar - 0.5)
        short = outputs["amount"] < self.short
        return (
            Caveat.UNLIKE_TEXT * unlike | Caveat.UNKNOWN_SPELLINGS * odd | Caveat.SHORT_TEXT * short
        )

    def _plenty(self, outputs: Outputs) -> Floats:
        return ((outputs["amount"] + 1) / (self.enough + 1)).clip(0.03, 1)

    def _doubt(self, outputs: Outputs) -> Floats:
        steps = (outputs["strangeness"] - self.strange) / _STEPS.get(self.kind, 1)
        return _MOST_DOUBT * steps.clip(0, 1)
