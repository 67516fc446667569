"""Find texts that are the same, or nearly so."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel

from chartadate.features.text.ngrams import Ngrams, count_ngrams

# Charters of one formula with other names and sums stay below this share of common characters.
_SAME = 0.95
_SIGNATURE = 32
_LEAST_AGREEMENT = 0.3


def duplicate_texts(texts: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of positions, enough to link each set of duplicates. Empty texts match nothing."""
    first: dict[str, int] = {}
    exact = [(first.setdefault(text, row), row) for row, text in enumerate(texts) if text]
    distinct, rows = list(first), list(first.values())
    near = [
        (rows[one], rows[other])
        for one, other in _candidates(distinct)
        if Indel.normalized_similarity(distinct[one], distinct[other], score_cutoff=_SAME)
    ]
    return [(one, other) for one, other in exact if one != other] + near


def _candidates(texts: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs that share many word pairs, found by min-hashing in linear time."""
    pairs = count_ngrams(texts, Ngrams("words", 2, 2))
    hashes = np.repeat(pairs.hashes.astype(np.int64), pairs.spread)
    none = np.iinfo(np.int64).max
    signatures = np.full((len(texts), _SIGNATURE), none)
    np.minimum.at(
        signatures.ravel(), pairs.texts * np.int64(_SIGNATURE) + hashes % _SIGNATURE, hashes
    )
    found = set()
    for band in range(_SIGNATURE):
        # Texts that agree on the most of these three hashes become neighbours in this order.
        order = np.lexsort(signatures[:, [band - 2, band - 1, band]].T)
        ones, others = signatures[order[:-1]], signatures[order[1:]]
        agreed = ((ones == others) & (ones != none)).sum(axis=1)
        close = agreed > _LEAST_AGREEMENT * (ones != none).sum(axis=1)
        found |= set(zip(order[:-1][close].tolist(), order[1:][close].tolist(), strict=True))
    return sorted({(min(pair), max(pair)) for pair in found})
