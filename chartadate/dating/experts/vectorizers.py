"""Each kind of evidence, as the texts or vectors that its experts compare."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats
from chartadate.dating.evidence import ABSENT, LETTERFORMS, Evidence
from chartadate.dating.experts.frequencies import FrequencyVectorizer
from chartadate.dating.experts.shard import Inputs
from chartadate.dating.experts.spaces import NgramSpace, Space, VectorSpace
from chartadate.image.encoders import CodebookEncoder, ScriptEncoder, root_bends
from chartadate.image.facts import legible
from chartadate.text.ngrams import Ngrams
from chartadate.text.signs import as_abbreviated

# No expert's space. The experts' vectors have unit length, so only this one shows how far a
# script is from all that are known.
OUTLINES = "Outlines"

WORD_FORMS, WORDING = "Word forms", "Wording"
TEXT_EXPERTS = {
    "Spelling": Ngrams("characters", 2, 3),
    WORD_FORMS: Ngrams("characters", 4, 4),
    WORDING: Ngrams("words", 1, 2),
    "Names and stems": Ngrams("consonants", 1, 2),
    "Opening words": Ngrams("characters", 4, 4, opening=250),
}


@dataclass(frozen=True)
class TextVectorizer:
    def transform(self, evidences: Sequence[Evidence]) -> Inputs:
        return dict.fromkeys(
            TEXT_EXPERTS, np.array([as_abbreviated(e.text) for e in evidences], object)
        )


@dataclass(frozen=True, eq=False)
class PageVectorizer:
    encoder: ScriptEncoder | CodebookEncoder

    def transform(self, evidences: Sequence[Evidence]) -> Inputs:
        vectors = self.encoder.transform([evidence.pages for evidence in evidences])
        as_paper = isinstance(self.encoder, CodebookEncoder)
        return vectors if as_paper else vectors | {OUTLINES: _outlines(evidences)}


def _outlines(evidences: Sequence[Evidence]) -> Floats:
    return np.array([root_bends(legible(evidence.pages)) for evidence in evidences], np.float32)


@dataclass(frozen=True, eq=False)
class LetterformVectorizer:
    """A form is present (positive), absent (negative) or not recorded (zero).

    The rarer a finding, the more it counts.
    """

    forms: list[str]
    rarities: dict[str, float]

    @classmethod
    def fit(cls, evidences: Sequence[Evidence]) -> "LetterformVectorizer":
        counts = Counter(form for evidence in evidences for form in evidence.letterforms)
        forms = sorted({form.removeprefix(ABSENT) for form in counts})
        return cls(forms, {form: 1 + np.log(len(evidences) / n) for form, n in counts.items()})

    def transform(self, evidences: Sequence[Evidence]) -> Inputs:
        columns = {form: column for column, form in enumerate(self.forms)}
        vectors = np.zeros((len(evidences), len(columns)), np.float32)
        for vector, evidence in zip(vectors, evidences, strict=True):
            for finding in evidence.letterforms & self.rarities.keys():
                sign = -1 if finding.startswith(ABSENT) else 1
                vector[columns[finding.removeprefix(ABSENT)]] = sign * self.rarities[finding]
        return {LETTERFORMS: vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)}


Vectorizer = TextVectorizer | FrequencyVectorizer | PageVectorizer | LetterformVectorizer


def space_of(name: str, values: NDArray[Any]) -> Space:
    if name in TEXT_EXPERTS:
        return NgramSpace.of(list(values), TEXT_EXPERTS[name])
    return VectorSpace.of(values)
