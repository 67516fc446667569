"""The one rule for "the same text": one is the other, whole or in part, however badly typed."""

from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, LCSseq

from chartadate.text.spelling import level

# A bad copy differs a little all along. Another charter of the same formula has other names and
# sums, so that some stretches of it have little in common.
_STRETCH = 16
_MOST_UNMATCHED = 0.45
_MOST_UNLIKE_STRETCHES = 0.03
# So many letters may be no more than a greeting: no excerpt, and no room for unlike stretches.
_GREETING = 400
# A king's or a pope's goes on longer still, so a short excerpt must match to the letter.
_EXCERPT, _MOST_OF_IT = 800, 0.65
_ANCHOR = 60
_LEAST_SHARED = 1
_LEAST_IN_ORDER = 0.7


def same_texts(texts: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of positions, enough to link the plain texts that are the same. "" matches nothing."""
    first: dict[str, int] = {}
    exact = [(first.setdefault(text, row), row) for row, text in enumerate(texts) if text]
    distinct, rows = list(first), list(first.values())
    near = [
        (rows[one], rows[other])
        for one, other in _candidates(distinct)
        if same_text(distinct[one], distinct[other])
    ]
    return [(one, other) for one, other in exact if one != other] + near


def _candidates(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Each text and the one with which it shares most rare words and pairs.

    Each of those links a text only to the next, so time is linear; datasketch's MinHash
    takes four times as long, and does not see that one text is part of another.
    """
    from chartadate.text.ngrams import Ngrams, count_ngrams  # it loads Numba

    pairs = count_ngrams(texts, Ngrams("words", 1, 2))
    weights = np.repeat(1 / pairs.document_frequency, pairs.document_frequency)
    linking = np.ones(len(weights), bool)
    linking[pairs.starts[1:] - 1] = False
    at = np.flatnonzero(linking)
    codes = pairs.texts[at] * np.int64(len(texts)) + pairs.texts[at + 1]
    links, which = np.unique(codes, return_inverse=True)
    shared = np.bincount(which, weights[at])
    strong = np.flatnonzero(shared >= _LEAST_SHARED)
    ends = np.column_stack(np.divmod(links[strong[np.argsort(-shared[strong])]], len(texts)))
    best = np.unique(np.unique(ends.ravel(), return_index=True)[1] // 2)
    return map(tuple, ends[best].tolist())


def same_text(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < min(_EXCERPT, _MOST_OF_IT * len(longer)):
        return len(shorter) >= _GREETING and shorter in longer
    if not LCSseq.similarity(shorter, longer, score_cutoff=int(_LEAST_IN_ORDER * len(shorter))):
        return False
    shorter, longer = level(shorter.split()), level(longer.split())
    # Against a much longer text, any letters could be matched in order.
    opening = fuzz.partial_ratio_alignment(shorter[:_ANCHOR], longer)
    start = min(opening.dest_start if opening else 0, len(longer) - len(shorter))
    part = longer[max(start - _ANCHOR, 0) : start + 2 * len(shorter)]
    left_out = [step.src_pos for step in Indel.editops(shorter, part) if step.tag == "delete"]
    unmatched = np.bincount(left_out, minlength=1)
    stretches = np.convolve(unmatched, np.ones(_STRETCH) / _STRETCH)
    unlike = np.count_nonzero(stretches > _MOST_UNMATCHED)
    return bool(unlike <= _MOST_UNLIKE_STRETCHES * max(len(shorter) - _GREETING, 0))
