"""Centuries, decades and their parts: "s. xiv in.", "2. Hälfte 14. Jh.", "late 1380s"."""

import re

from chartadate.dates.tokens import DateToken, kinds_of, part_token
from chartadate.dates.vocabulary import LAST, Kind

_CENTURIES = range(5, 22)


def read_periods(tokens: list[DateToken]) -> list[DateToken]:
    """`tokens`, with the words of each period made into one token."""
    for found in reversed(list(re.finditer(r"d\.?h", kinds_of(tokens)))):
        piece, pieces = tokens[found.start()].low, tokens[found.end() - 1].low
        part = part_token("", pieces if piece == LAST else piece, pieces)
        tokens[found.start() : found.end()] = [part]
    tokens = _centuries(tokens)
    _narrow(tokens)
    if Kind.PERIOD in (kinds := kinds_of(tokens)):
        return [token for token in tokens if token.kind != Kind.FILLER]
    # A part of a year is within that year. After it, as in "1131 (wohl Ende)", it takes the doubt.
    for token in tokens[kinds.rfind(Kind.YEAR) + 1 :]:
        if token.kind == Kind.PART and Kind.YEAR in kinds:
            token.kind = Kind.SEASON
    return [token for token in tokens if token.kind != Kind.PART]


def _centuries(tokens: list[DateToken]) -> list[DateToken]:
    kinds = kinds_of(tokens)
    if Kind.CENTURY not in kinds:
        return tokens
    for found in re.finditer(r"d(?!\.?M)", kinds):
        token = tokens[found.start()]
        if token.low in _CENTURIES:
            token.kind, token.low, token.high = Kind.PERIOD, token.low * 100 - 99, token.low * 100
        elif token.text in ("1", "2") and found.start() and kinds[found.start() - 1] == "d":
            tokens[found.start()] = part_token(token.text, token.low, 2)  # s. xiv²
    if Kind.PERIOD not in kinds_of(tokens):
        return tokens
    return [token for token in tokens if token.kind != Kind.CENTURY]


def _narrow(tokens: list[DateToken]) -> None:
    """Cut each period down to the parts that stand after it or, failing that, before it."""
    for pattern in (
        r"(P)[.(]*(p(?:\.?[-|]p(?!\.?P))*)(?!\.?P)",
        r"(?=p(?:\.?[-|]p)*\.?(P))([^P]+)",
    ):
        for found in re.finditer(pattern, kinds_of(tokens)):
            period, words = tokens[found.start(1)], tokens[slice(*found.span(2))]
            parts = [word for word in words if word.kind == Kind.PART]
            first, length = period.low, period.high - period.low + 1
            period.low = first + length * min(part.low for part in parts) // 100
            period.high = first + length * max(part.high for part in parts) // 100 - 1
            for word in words:
                word.kind = Kind.FILLER
