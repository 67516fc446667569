"""A transcription as the experts see it: no years, and none of its editor's habits."""

import re
from typing import NamedTuple

from chartadate.features.records import PlainText

TEXT_VERSION = 1

_WORD = re.compile(r"\S+")
_NOT_LETTER = re.compile(r"[\W\d_]")
_NUMERAL = re.compile(r"m?[dc]*[lx]*v?[ij]*o?")


class Word(NamedTuple):
    """A word of the plain text, and where it stands in the text as typed."""

    plain: str
    start: int
    end: int


def plain_words(text: str) -> list[Word]:
    words = (Word(_NOT_LETTER.sub("", m[0].lower()), *m.span()) for m in _WORD.finditer(text))
    return [word for word in words if not _NUMERAL.fullmatch(word.plain)]


def plain_text(text: str) -> PlainText:
    return PlainText(" ".join(word.plain for word in plain_words(text)))
