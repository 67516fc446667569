"""Where words and phrases stand in a text: those searched for, and those shared with another."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from chartadate.errors import ChartadateError
from chartadate.text.spelling import levelled
from chartadate.text.words import WORD, as_written, written_words

Span = tuple[int, int]

LONGEST_QUERY = 300
SHARED_WORDS = 4
_QUERY_PART = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+)')


@dataclass(frozen=True)
class Term:
    """Words that must follow one another. If `unfinished`, the last may go on."""

    words: tuple[str, ...]
    unfinished: bool = False


def parse_query(query: str) -> list[Term]:
    """Each word or "quoted phrase" is a term. A closing * stands for any ending."""
    if len(query) > LONGEST_QUERY:
        raise ChartadateError(f"Please shorten the search to {LONGEST_QUERY} characters.")
    parts = (phrase or word for phrase, word in _QUERY_PART.findall(query))
    terms = [Term(tuple(written_words(part)), part.endswith("*")) for part in parts]
    return [term for term in dict.fromkeys(terms) if term.words]


def find_terms(text: str, terms: Iterable[Term], exact: bool = False) -> list[Span]:
    """Where the terms occur, in order."""
    spans, words = _words(text)
    found = []
    for term in terms:
        size = len(term.words)
        for first in range(len(words) - size + 1):
            if all(
                _matches(words[first + at], wanted, exact, term.unfinished and at == size - 1)
                for at, wanted in enumerate(term.words)
            ):
                found.append((spans[first][0], spans[first + size - 1][1]))
    return _merged(found)


def _matches(word: str, wanted: str, exact: bool, unfinished: bool) -> bool:
    same = str.startswith if unfinished else str.__eq__
    return same(word, wanted) or (not exact and same(levelled(word), levelled(wanted)))


def shared_phrases(text: str, other: str) -> list[Span]:
    """The runs of four words or more in `text` that `other` has too, however spelt."""
    theirs = set(_runs(written_words(other), SHARED_WORDS))
    spans, words = _words(text)
    return _merged(
        (spans[first][0], spans[first + SHARED_WORDS - 1][1])
        for first, run in enumerate(_runs(words, SHARED_WORDS))
        if run in theirs
    )


def pieces(text: str, marked: Iterable[Span]) -> list[tuple[str, bool]]:
    """The text cut into stretches, each with whether it is marked."""
    cuts = [0, *(end for span in marked for end in span), len(text)]
    stretches = [(text[cuts[at] : cuts[at + 1]], at % 2 == 1) for at in range(len(cuts) - 1)]
    return [stretch for stretch in stretches if stretch[0]]


def excerpt(text: str, marked: Sequence[Span], length: int) -> list[tuple[str, bool]]:
    """The `pieces` of about `length` characters around the first mark."""
    start = max(0, marked[0][0] - length // 3) if marked else 0
    start = text.find(" ", start, marked[0][0]) + 1 or start if start else 0
    end = start + length
    end = len(text) if end >= len(text) else max(text.rfind(" ", start, end), end - 20)
    inside = [(low - start, min(high, end) - start) for low, high in marked if low < end]
    before = [("… ", False)] if start else []
    after = [(" …", False)] if end < len(text) else []
    return before + pieces(text[start:end], inside) + after


def _words(text: str) -> tuple[list[Span], list[str]]:
    matches = list(WORD.finditer(text))
    return [match.span() for match in matches], [as_written(match[0]) for match in matches]


def _runs(words: list[str], size: int) -> list[tuple[str, ...]]:
    forms = [levelled(word) for word in words]
    return list(zip(*(forms[shift:] for shift in range(size)), strict=False))


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
