"""Count the character and word n-grams of many texts at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.compiling import compiled
from chartadate.text.spelling import consonant

_END, _SPACE = 0, ord(" ")
# A key holds an n-gram's hash above the number of its text, so one sort groups by both.
_TEXT_BITS = np.uint64(24)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Ngrams:
    """A way of cutting a text into overlapping pieces."""

    unit: str  # "characters", "words" or "consonants" (words reduced to their consonants)
    shortest: int
    longest: int
    opening: int = 0  # read only this many characters; 0 reads all


@dataclass(frozen=True, eq=False)
class NgramCounts:
    """The n-gram `hashes[g]` occurs `counts[i]` times in text `texts[i]`, for each i in
    `starts[g]:starts[g + 1]`. Hashes ascend."""

    hashes: NDArray[np.uint64]
    starts: NDArray[np.int32]
    texts: NDArray[np.unsignedinteger[Any]]
    counts: NDArray[np.unsignedinteger[Any]]
    text_count: int

    @property
    def document_frequency(self) -> NDArray[np.int32]:
        """In how many texts each n-gram occurs."""
        return np.diff(self.starts)

    def find(self, hashes: NDArray[np.uint64]) -> NDArray[np.intp]:
        """The position of each of these n-grams here, or -1."""
        if not len(self.hashes):
            return np.full(len(hashes), -1)
        positions = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[positions] == hashes, positions, -1)


def count_ngrams(texts: Sequence[str], ngrams: Ngrams) -> NgramCounts:
    """Count plain texts' n-grams. The blanks around a word count as characters."""
    joined = "".join(f" {text[: ngrams.opening or None]} \0" if text else "\0" for text in texts)
    symbols = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    if ngrams.unit == "consonants":
        symbols = _consonants(symbols)
    if ngrams.unit != "characters":
        symbols = _word_symbols(symbols)
    keys = _keys(symbols, ngrams.shortest, ngrams.longest)
    keys.sort()
    hashes, starts, owners, counts = _tally(keys)
    owners = owners.astype(np.uint16 if len(texts) <= 2**16 else np.uint32)
    return NgramCounts(hashes, starts, owners, counts, len(texts))


def _consonants(symbols: NDArray[np.uint32]) -> NDArray[np.uint32]:
    table = _consonant_table()
    reduced = np.where(symbols < len(table), table.take(symbols, mode="clip"), symbols)
    reduced = reduced[(reduced != _END) | (symbols == _END)]
    repeated = np.append(False, reduced[1:] == reduced[:-1]) & (reduced != _END)
    return reduced[~repeated]


@cache
def _consonant_table() -> NDArray[np.uint32]:
    return np.array([ord(consonant(chr(code)) or "\0") for code in range(0x250)], np.uint32)


@compiled()
def _word_symbols(characters: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """One symbol, a hash, for each word."""
    words = np.empty(len(characters), np.uint32)
    count, word = 0, np.uint64(0)
    for character in characters:
        if character > _SPACE:
            word = (word + np.uint64(character)) * _MIXER
            word ^= word >> np.uint64(29)
        elif word or character == _END:
            words[count] = (word >> np.uint64(32)) | np.uint64(1) if word else np.uint64(_END)
            count, word = count + 1, np.uint64(0)
    return words[:count]


@compiled()
def _keys(symbols: NDArray[np.uint32], shortest: int, longest: int) -> NDArray[np.uint64]:
    keys = np.empty(len(symbols) * (longest - shortest + 1), np.uint64)
    count, text = 0, np.uint64(0)
    for start in range(len(symbols)):
        if symbols[start] == _END:
            text += np.uint64(1)
        ngram = np.uint64(0)
        for length in range(1, longest + 1):
            symbol = symbols[start + length - 1]
            if symbol == _END:
                break
            ngram = ((ngram ^ (ngram >> np.uint64(29))) + np.uint64(symbol)) * _MIXER
            if length >= shortest:
                keys[count] = (ngram >> _TEXT_BITS << _TEXT_BITS) | text
                count += 1
    return keys[:count]


@compiled()
def _tally(keys: NDArray[np.uint64]) -> tuple[NDArray[Any], ...]:
    hashes, starts = np.empty(len(keys), np.uint64), np.empty(len(keys) + 1, np.int32)
    texts, counts = np.empty(len(keys), np.uint32), np.empty(len(keys), np.uint32)
    ngrams = entries = 0
    for i, key in enumerate(keys):
        if i and key == keys[i - 1]:
            counts[entries - 1] += 1
            continue
        ngram = key >> _TEXT_BITS
        if not i or ngram != hashes[ngrams - 1]:
            hashes[ngrams], starts[ngrams] = ngram, entries
            ngrams += 1
        texts[entries], counts[entries] = key - (ngram << _TEXT_BITS), 1
        entries += 1
    starts[ngrams] = entries
    return (
        hashes[:ngrams].copy(),
        starts[: ngrams + 1].copy(),
        texts[:entries],
        counts[:entries],
    )
