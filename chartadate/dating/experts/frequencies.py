"""The paper's language features (section II-B): relative frequencies of character n-grams."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats
from chartadate.batches import slices
from chartadate.dates.roman import roman_numeral
from chartadate.dating.evidence import Evidence
from chartadate.dating.experts.shard import Inputs
from chartadate.dating.timeline import Timeline
from chartadate.text.ngrams import Ngrams, count_ngrams
from chartadate.vectors import principal_axes

ORDERS = (1, 2, 3)
COMPONENTS = (500, 1000)
_RARE_CHARACTER = 1e-4


@dataclass(frozen=True, eq=False)
class FrequencyVectorizer:
    alphabet: str
    vocabularies: list[NDArray[np.uint64]]  # the n-grams of each order
    centre: Floats
    components: Floats  # the 3-grams' principal axes

    @classmethod
    def fit(cls, texts: Sequence[str], timeline: Timeline) -> "FrequencyVectorizer":
        counts = Counter("".join(texts))
        least = _RARE_CHARACTER * counts.total()
        alphabet = "".join(sorted(c for c, count in counts.items() if count >= least))
        texts = _spelled_in(alphabet, texts)
        years = range(timeline.first_year, timeline.first_year + timeline.length)
        written = [spelling for year in years for spelling in (str(year), roman_numeral(year))]
        vocabularies = [
            np.setdiff1d(_vocabulary(texts, order), _vocabulary(written, order, blanks=False))
            for order in ORDERS
        ]
        triples = _frequencies(texts, 3, vocabularies[2])
        centre = triples.mean(axis=0)
        axes = principal_axes(triples - centre, max(COMPONENTS))[1]
        return cls(alphabet, vocabularies, centre, axes)

    def transform(self, evidences: Sequence[Evidence]) -> Inputs:
        texts = _spelled_in(self.alphabet, [evidence.text for evidence in evidences])
        reduced = np.concatenate(
            [
                (_frequencies(texts[rows], 3, self.vocabularies[2]) - self.centre) @ self.components
                for rows in slices(len(texts), 1000)
            ]
        )
        return {
            "Single letters": _frequencies(texts, 1, self.vocabularies[0]),
            "Letter pairs": _frequencies(texts, 2, self.vocabularies[1]),
            **{f"Letter triples in {size} dimensions": reduced[:, :size] for size in COMPONENTS},
        }


def _spelled_in(alphabet: str, texts: Sequence[str]) -> list[str]:
    rare = dict.fromkeys(map(ord, set("".join(texts)) - set(alphabet)))
    return [text.translate(rare) for text in texts]


def _vocabulary(texts: Sequence[str], order: int, blanks: bool = True) -> NDArray[np.uint64]:
    hashes = count_ngrams(texts, Ngrams("characters", order, order)).hashes
    return hashes if blanks else np.setdiff1d(hashes, _vocabulary([" "], order))


def _frequencies(texts: Sequence[str], order: int, vocabulary: NDArray[np.uint64]) -> Floats:
    found = count_ngrams(texts, Ngrams("characters", order, order))
    kept = np.repeat(np.isin(found.hashes, vocabulary), found.document_frequency)
    columns = np.repeat(np.searchsorted(vocabulary, found.hashes), found.document_frequency)
    table = np.zeros((len(texts), len(vocabulary)), np.float32)
    table[found.texts[kept], columns[kept]] = found.counts[kept]
    return table / table.sum(axis=1, keepdims=True).clip(1)
