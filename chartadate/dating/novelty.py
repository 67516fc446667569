"""How far an ensemble may be trusted with evidence unlike what it has learned from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from chartadate.arrays import Floats, Indices
from chartadate.dating.evidence import IMAGE, LANGUAGE, Evidence
from chartadate.dating.experts.shard import Outputs, Shard
from chartadate.dating.experts.spaces import NgramSpace
from chartadate.dating.experts.vectorizers import OUTLINES, WORD_FORMS, WORDING, outlines
from chartadate.image.facts import page_quality
from chartadate.text.modern_words import MODERN_WORDS
from chartadate.text.ngrams import Ngrams, count_ngrams
from chartadate.text.plain import plain_text

# A word in more than this share of the dated texts belongs to their language, modern or not.
_NATIVE = 0.03
_MODERN_SHARE, _FEWEST_MODERN_WORDS = 0.1, 3
# Trust falls by a factor of e for each such step below the least familiar dated charters.
_STEPS = {LANGUAGE: 0.35, IMAGE: 0.12}
_LEAST_POWER = 0.03
# A text this much stranger than they are shares next to nothing with any of them.
_ALIEN = 3.0
# The outlines of a medieval hand lie nearer than this to some other; print seldom does.
_FARTHEST_HANDS = 0.65
_ENOUGH_LETTERS = 40
_WORD_PAIRS = Ngrams("words", 2, 2)


def measure_novelty(
    outputs: Outputs, kind: str, evidences: Sequence[Evidence], shard: Shard, groups: Indices
) -> None:
    """Note how much evidence each charter has, and how familiar it is."""
    held_out = shard.targets.held_out(groups)
    if kind == IMAGE and OUTLINES in shard.spaces:
        outputs["amount"] = [100 * max(map(page_quality, e.pages)) for e in evidences]
        distances = shard.spaces[OUTLINES].distances(outlines(evidences), held_out)
        nearest = np.min(distances, axis=1, where=~held_out, initial=1)
        outputs["familiarity"] = -np.log(np.sqrt(2 * nearest) + 0.01)
    elif kind == LANGUAGE:
        texts = [evidence.text for evidence in evidences]
        outputs["amount"] = [len(text) for text in texts]
        forms, wording = shard.spaces.get(WORD_FORMS), shard.spaces.get(WORDING)
        if isinstance(forms, NgramSpace) and isinstance(wording, NgramSpace):
            known, unknown = forms.count_known(count_ngrams(texts, forms.ngrams), held_out)
            outputs["familiarity"] = np.log((known + 0.3) / (unknown + 1))
            known, unknown = wording.count_known(count_ngrams(texts, _WORD_PAIRS), held_out)
            outputs["known_pairs"] = known / (known + unknown).clip(1)
            shares = wording.shares_of(_modern_words())
            strange = frozenset(np.array(_modern_words())[shares < _NATIVE].tolist())
            outputs["modern"] = [_looks_modern(text, strange) for text in texts]


@cache
def _modern_words() -> list[str]:
    return plain_text(" ".join(MODERN_WORDS)).split()


def _looks_modern(text: str, strange: frozenset[str]) -> bool:
    words = text.split()
    modern = [word for word in words if word in strange]
    return len(modern) >= _MODERN_SHARE * len(words) and len(set(modern)) >= _FEWEST_MODERN_WORDS


@dataclass(frozen=True)
class Tempering:
    """The power to which an ensemble's curve is raised: 1 for evidence as good and as familiar as
    the dated charters', less to widen the curve, and 0 for no basis. By default it is always 1."""

    step: float = 1
    formulaic: float = 0  # a text with this share of known word pairs is not taken for modern
    strange: float = -1e9  # from here down, the curve widens
    alien: float = -1e9  # from here down, there is no basis
    enough: float = 0

    @classmethod
    def fit(cls, kind: str, outputs: Outputs) -> "Tempering":
        """Take the bounds from the held-out outputs of the dated charters."""
        if kind not in _STEPS:
            return cls()
        strange = float(np.percentile(outputs["familiarity"], 2))
        if kind == LANGUAGE:
            formulaic = max(float(np.median(outputs["known_pairs"])) / 3, 0.04)
            return cls(_STEPS[kind], formulaic, strange, min(strange, 0) - _ALIEN, _ENOUGH_LETTERS)
        alien = min(strange - 2.5 * _STEPS[kind], -float(np.log(_FARTHEST_HANDS)))
        return cls(_STEPS[kind], 0, strange, alien, float(np.percentile(outputs["amount"], 20)))

    def __call__(self, outputs: Outputs) -> Floats:
        familiarity = outputs["familiarity"]
        power = np.exp(np.minimum(familiarity - self.strange, 0) / self.step)
        if self.enough:
            power *= np.minimum(outputs["amount"] / self.enough, 1)
        modern = outputs["modern"] & (outputs["known_pairs"] < self.formulaic)
        refused = modern | (familiarity < self.alien)
        return np.where(refused, 0, np.maximum(power, _LEAST_POWER)).astype(np.float32)


ALWAYS = Tempering()
NEVER = Tempering(alien=1e9)
