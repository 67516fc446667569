"""Where a word begins and ends, as people type charters."""

import re
import unicodedata
from functools import lru_cache

COMBINING = "\u0300-\u036f\u1dc0-\u1dff"
HYPHENS = "\\-=¬\u00ad\u2010\u2011⸗"
# After a letter, a hyphen at the end of a line does not end the word.
LINE_END_HYPHEN = rf"[{HYPHENS}][ \t]*+\r?\n\s*+"
_LETTERS = rf"(?:[^\W_]++|[{COMBINING}\ue000-\uf8ff⁊&])++"
# Nor do an editor's brackets.
_INTERRUPTION = re.compile(rf"[()\[\]?*]++|{LINE_END_HYPHEN}")
WORD = re.compile(rf"{_LETTERS}(?:(?:{_INTERRUPTION.pattern}){_LETTERS})*+")


@lru_cache(1 << 16)
def as_written(word: str) -> str:
    """One match of `WORD`, in lower case and without its editor's marks."""
    return unicodedata.normalize("NFC", _INTERRUPTION.sub("", word).casefold())


def written_words(text: str) -> list[str]:
    return list(map(as_written, WORD.findall(text)))
