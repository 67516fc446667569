"""A transcription as the experts see it: no years, and none of its editor's habits."""

import re
from typing import NamedTuple, NewType

from chartadate.text.clause.masking import Token, masked_positions, parts_of, read_token
from chartadate.text.editing import spaced
from chartadate.text.signs import without_signs

TEXT_VERSION = 7
# A transcription without its years and its editor's habits. Only `plain_text` makes one.
PlainText = NewType("PlainText", str)


class Word(NamedTuple):
    """A word of the plain text, and where it stands in the text as typed."""

    plain: str
    start: int
    end: int


def plain_text(text: str) -> PlainText:
    """The scribe's words in lower case, joined by single spaces, without the years."""
    tokens = [token for token in map(read_token, spaced(text).split()) if token.part]
    words = [without_signs(token.plain) for token in tokens]
    for position in masked_positions(parts_of(tokens)):
        words[position] = ""
    return PlainText(" ".join(filter(None, words)))


def plain_words(text: str) -> list[Word]:
    """The words of `plain_text`, each with its place in `text`."""
    tokens = located_tokens(text)
    masked = masked_positions(parts_of(token for token, _ in tokens))
    words = (Word(without_signs(token.plain), *span) for token, span in tokens)
    return [word for at, word in enumerate(words) if word.plain and at not in masked]


def located_tokens(text: str) -> list[tuple[Token, tuple[int, int]]]:
    tokens = ((read_token(found[0]), found.span()) for found in re.finditer(r"\S+", spaced(text)))
    return [(token, span) for token, span in tokens if token.part]
