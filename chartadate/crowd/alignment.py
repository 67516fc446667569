"""Lining up several transcriptions of one charter, word by word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from chartadate.text.words import LINE_END_HYPHEN

_LINE_END_HYPHEN = re.compile(LINE_END_HYPHEN)
_WORD = re.compile(rf"(\s*+)((?:(?<=\S){_LINE_END_HYPHEN.pattern}(?=\S)|\S)++)")
_PUNCTUATION = re.compile(r"[.,;:!?()\[\]]")

# Less than two gaps, so that unlike words in the same place are rival readings.
_GAP_COST = 0.6
# Unmatched passages larger than this (words times words) have nothing in common to line up.
_LARGEST_TABLE = 2500


class TypedWord(NamedTuple):
    space_before: str
    typed: str
    spelling: str  # without its line break, in one Unicode form
    letters: str  # without capitals and punctuation too


# One place in the charter: each transcription's word there, or None.
Column = list[TypedWord | None]


def typed_words(text: str) -> list[TypedWord]:
    words = []
    for space, typed in _WORD.findall(text.rstrip()):
        spelling = unicodedata.normalize("NFC", _LINE_END_HYPHEN.sub("", typed))
        letters = _PUNCTUATION.sub("", spelling).lower() or spelling
        words.append(TypedWord(space, typed, spelling, letters))
    return words


def align(transcriptions: Sequence[Sequence[TypedWord]]) -> list[Column]:
    """Add each transcription in turn to the columns that the earlier ones made."""
    columns: list[Column] = []
    for count, words in enumerate(transcriptions):
        columns = [
            [*(column or [None] * count), word] for column, word in _pair_up(columns, list(words))
        ]
    return columns


_Pairs = list[tuple[Column | None, TypedWord | None]]


def _pair_up(columns: list[Column], words: list[TypedWord]) -> _Pairs:
    """Anchor on equal words, and match what lies between them by likeness."""
    leading = [Counter(w.letters for w in column if w).most_common(1)[0][0] for column in columns]
    pairs: _Pairs = []
    left = right = 0
    for block in Levenshtein.opcodes(leading, [w.letters for w in words]).as_matching_blocks():
        pairs += _pair_by_likeness(columns[left : block.a], words[right : block.b])
        left, right = block.a + block.size, block.b + block.size
        pairs += zip(columns[block.a : left], words[block.b : right], strict=True)
    return pairs


def _pair_by_likeness(columns: list[Column], words: list[TypedWord]) -> _Pairs:
    """Needleman-Wunsch, with the share of differing letters as the cost of a pair."""
    if not 0 < len(columns) * len(words) <= _LARGEST_TABLE:
        return [*((column, None) for column in columns), *((None, word) for word in words)]
    # Each cell holds its cost and how many columns and words its last step took.
    table = [[(j * _GAP_COST, 0, 1) for j in range(len(words) + 1)]]
    for column in columns:
        above = table[-1]
        readings = {word.letters for word in column if word}
        row = [(above[0][0] + _GAP_COST, 1, 0)]
        for j, word in enumerate(words):
            unlike = min(Levenshtein.normalized_distance(word.letters, r) for r in readings)
            paired = (above[j][0] + unlike, 1, 1)
            row.append(
                min(paired, (above[j + 1][0] + _GAP_COST, 1, 0), (row[j][0] + _GAP_COST, 0, 1))
            )
        table.append(row)
    pairs: _Pairs = []
    i, j = len(columns), len(words)
    while i or j:
        _, up, back = table[i][j]
        i, j = i - up, j - back
        pairs.append((columns[i] if up else None, words[j] if back else None))
    return pairs[::-1]
