"""Words as they are searched for and compared: as written, and with their spelling levelled."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_COMBINING = "\u0300-\u036f\u1dc0-\u1dff"
_LETTERS = rf"(?:[^\W_]++|[{_COMBINING}\ue000-\uf8ff⁊&])++"
# An editor's brackets and a hyphen at the end of a line do not end a word.
_INTERRUPTION = r"[()\[\]?*]++|[-\u00ad¬][ \t]*+\r?\n\s*+"
WORD = re.compile(rf"{_LETTERS}(?:(?:{_INTERRUPTION}){_LETTERS})*+")

# The search index stores what these rules give; see store/schema/search.sql before changing them.
_SAME_LETTER = str.maketrans(
    {
        **dict.fromkeys("vwꝩƿ", "u"),
        **dict.fromkeys("jyıȷ", "i"),
        **dict.fromkeys("æœ", "e"),
        **dict.fromkeys("ðđꝺ", "d"),
        **dict.fromkeys("⁊&", "et"),
        **{"ø": "o", "þ": "t", "k": "c", "ꝛ": "r", "ꝼ": "f", "ᵹ": "g", "ꜳ": "a"},
    }
)
_SAME_SOUND = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (f"[{_COMBINING}]", ""),
        ("[ao]+e", "e"),
        ("ph", "f"),
        ("(?<=[cdgt])h", ""),
        ("ci(?=[aeou])", "ti"),
        (r"(?<=([^\d]))\1+", ""),
    ]
]
_MARKS = re.compile(_INTERRUPTION)
_REMEMBERED_WORDS = 1 << 16


@lru_cache(_REMEMBERED_WORDS)
def as_written(word: str) -> str:
    """One match of `WORD`, in lower case and without its editor's marks."""
    return unicodedata.normalize("NFC", _MARKS.sub("", word).casefold())


@lru_cache(_REMEMBERED_WORDS)
def levelled(word: str) -> str:
    """One form for the spellings that scribes used alike: gracie, gratiae and gratię."""
    form = unicodedata.normalize("NFD", word).translate(_SAME_LETTER)
    for pattern, replacement in _SAME_SOUND:
        form = pattern.sub(replacement, form)
    return form or word


def written_words(text: str) -> list[str]:
    return list(map(as_written, WORD.findall(text)))


def level(words: Iterable[str]) -> str:
    return " ".join(map(levelled, words))
