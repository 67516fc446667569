"""Centuries, decades and their parts: "s. xiv in.", "2. Hälfte 14. Jh.", "late 1380s"."""

import re

from chartadate.dates.tokens import DateToken, kinds_of, part_token
from chartadate.dates.vocabulary import LAST, PARTS, Kind

_CENTURIES = range(5, 22)
_NOT_RANGES = (("mid", "-"), ("", "au"))


def read_periods(tokens: list[DateToken]) -> list[DateToken]:
    """`tokens`, without fillers, and with the words of each period made into one token."""
    tokens = _settle_double_meanings(tokens)
    tokens = [token for token in tokens if token.kind != Kind.FILLER]
    for found in reversed(list(re.finditer(r"d\.?h", kinds_of(tokens)))):
        piece, pieces = tokens[found.start()].low, tokens[found.end() - 1].low
        part = part_token("", pieces if piece == LAST else piece, pieces)
        tokens[found.start() : found.end()] = [part]
    tokens = _centuries(tokens)
    _narrow(tokens)
    # A part of a year is within that year, but a part of nothing cannot be passed over.
    spare = "" if Kind.PERIOD in kinds_of(tokens) else Kind.PART
    return [token for token in tokens if token.kind not in (Kind.FILLER, spare)]


def _settle_double_meanings(tokens: list[DateToken]) -> list[DateToken]:
    words = [token for token in tokens if token.kind != Kind.STOP]
    texts = ["", *(token.text for token in words), ""]
    kinds = f" {kinds_of(words)} "
    for at, token in enumerate(words, 1):
        before, after = kinds[at - 1], kinds[at + 1]
        if token.text == "c" and before == Kind.NUMBER and after not in "YdM":  # 14th c.
            token.kind = Kind.CENTURY
        elif token.text == "in" and before in "dCP":  # s. xiv in.
            token.kind, (token.low, token.high) = Kind.PART, PARTS["early"]
        elif token.text == "third" and after == Kind.DIVISION:
            token.kind, token.low = Kind.NUMBER, 3
        elif token.text == "x" and before == Kind.CENTURY:  # s. x
            token.kind, token.low = Kind.NUMBER, 10
        elif token.text in ("senare", "senere", "prima") and after == Kind.DIVISION:
            token.kind, token.low = Kind.NUMBER, 1 if token.text == "prima" else LAST
        elif token.text == "av" and at in (1, len(words)):  # avant
            token.kind = Kind.BEFORE
        elif token.text == "a" and at == 1:  # anno or ante
            token.kind = Kind.UNKNOWN
        elif (texts[at - 1], token.text) in _NOT_RANGES or (token.kind, after) == ("-", "C"):
            token.kind = Kind.FILLER
    return tokens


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
