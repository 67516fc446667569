"""Levelling the spellings that scribes used alike, to three depths from one table of letters.

`levelled` is for search, `skeleton` for number words, and `consonant` for names.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from chartadate.text.words import COMBINING

# The search index stores what these rules give; see store/schema/search.sql before changing them.
_LETTERS = {"u": "vwꝩƿ", "i": "jyıȷ", "e": "æœ", "d": "ðđꝺ", "et": "⁊&", "o": "ø", "t": "þ"}
_LETTERS |= {"c": "k", "r": "ꝛ", "f": "ꝼ", "g": "ᵹ", "a": "ꜳ"}
_SOUNDS = {"c": "q", "s": "zß", "": "h"}
_CONSONANTS = {"b": "p", "d": "t", "f": "u", "g": "cx", "n": "m", "": "aeio"}
_BY_LETTER, _BY_SOUND, _BY_CONSONANT = (
    {ord(variant): letter for letter, variants in table.items() for variant in variants}
    for table in (_LETTERS, _SOUNDS, _CONSONANTS)
)
_ACCENT_OR_DOUBLE = re.compile(rf"[{COMBINING}]|(.)(?=[{COMBINING}]*\1)")
_SAME_SOUND = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (f"[{COMBINING}]", ""),
        ("[ao]+e", "e"),
        ("ph", "f"),
        ("(?<=[cdgt])h", ""),
        ("ci(?=[aeou])", "ti"),
        (r"(?<=([^\d]))\1+", ""),
    ]
]


@lru_cache(1 << 16)
def levelled(word: str) -> str:
    """One form for the spellings that scribes used alike: gracie, gratiae and gratię."""
    form = unicodedata.normalize("NFD", word).translate(_BY_LETTER)
    for pattern, replacement in _SAME_SOUND:
        form = pattern.sub(replacement, form)
    return form or word


def level(words: Iterable[str]) -> str:
    return " ".join(map(levelled, words))


def skeleton(word: str) -> str:
    """Letter for letter, so that the skeleton of a stem begins that of its word."""
    if not word.isascii():
        word = unicodedata.normalize("NFD", word.replace("ä", "æ").replace("œ", "ø"))
    return _ACCENT_OR_DOUBLE.sub("", word.translate(_BY_LETTER).translate(_BY_SOUND))


def consonant(letter: str) -> str:
    """What stays of a letter whoever spells it, so that Gudþormer meets Guttorm'r."""
    return skeleton(letter).translate(_BY_CONSONANT)[:1]
