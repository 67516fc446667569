"""One form for a word, whether its copyist kept the scribe's signs and letter shapes or not."""

import re
import unicodedata
from functools import lru_cache

# What each sign most often stands for. The sign for "and" is left out: it hides the spelling.
_SIGNS = {
    "per": "ꝑ",
    "pro": "ꝓ",
    "us": "ꝰ᷒",
    "rum": "ꝝꝵ",
    "is": "ꝭ",
    "quod": "ꝙ",
    "qui": "ꝗ",
    "er": "ˀ\u033e\u035b\u1dce",
    "ur": "\u1dd1\u1de3",
    "ver": "ꝟ",
    "el": "ꝉ",
    "r": "ꝛ",
    "f": "ꝼ",
    "d": "ꝺ",
    "v": "ꝩ",
    "w": "ƿ",
    "g": "ᵹ",
    "i": "ı",
    "j": "ȷ",
    "": "⁊&⹒",
}
_BY_SIGN = {ord(sign): letters for letters, signs in _SIGNS.items() for sign in signs}
_STROKE = "[\u0303\u0304\u0305\u035e]"
_LIKE_A_THREE = "[ꝫƺʒȝ]"
_BY_PLACE = [
    (re.compile(pattern), letters)
    for pattern, letters in [
        (f"(?<=q){_LIKE_A_THREE}", "ue"),
        (f"(?<=b){_LIKE_A_THREE}", "us"),
        ("^[ꝫƺ]$", ""),
        ("[ꝫƺ]", "et"),
        ("(?<=.)[ꝯↄ]$", "us"),
        ("[ꝯↄ]", "con"),
        (f"(?<=[aou]){_STROKE}$", "m"),
        (f"(?<=[aeiouy]){_STROKE}(?=[bmp])", "m"),
        (f"(?<=[aeiouy]){_STROKE}", "n"),
        (_STROKE, ""),
    ]
]


@lru_cache(1 << 16)
def without_signs(word: str) -> str:
    """A word in lower case, with the usual letters for its signs: "ꝯfirmatū" is "confirmatum"."""
    if word.isascii() and "&" not in word:
        return word
    word = unicodedata.normalize("NFD", word).translate(_BY_SIGN)
    for pattern, letters in _BY_PLACE:
        word = pattern.sub(letters, word)
    return unicodedata.normalize("NFC", word)


def as_abbreviated(text: str) -> str:
    """Without what only an editor's expansion of a sign may have decided: -m or -n, -er or -ir."""
    for ending, levelled in [("m ", "n "), ("mm", "nm"), ("ir ", "er "), ("ær ", "er ")]:
        text = text.replace(ending, levelled)
    return text
