"""Undoing what editors add to a charter: remarks, brackets, punctuation, capitals, hyphens."""

import re
import unicodedata

from chartadate.text.words import HYPHENS

_SEPARATORS = ".,;:…·–—¶"
_BRACKETED = re.compile(r"[\[(][^\[\]()]{1,250}+[\])]")
_REMARK = re.compile(
    r"""\b(?: n[or]s?\.\s*\d | (?:fol|f|p|pag|s|bl)\.\s*\d+[rv]?\W*$
        | f[öø]lger?\s+(?:brev|foreg) | foreg(?:\.|aaende) | (?:oven|neden)for\W*$ | dvs\b
        | egenhændig | eigenhändig | egenhändig | trykte?\b | linjer\b | d\.\s?v\.\s?s\.
        | sic\b | i\.e\. | lacuna\b | illegible | illisible | unleserlich | ulæselig | oläslig )
      | ^.\d{1,2}.$""",
    re.VERBOSE,
)
# Words that only a modern editor writes, with or without brackets.
_EDITORS_WORDS = frozenset(
    {"bagpaa", "brevtekst", "dvs", "egenhændigt", "jfr", "oppsett", "overskrift", "spesielt"}
)
# In an edition's running text, the line's end has often become a space or a stroke.
_BROKEN_WORD = re.compile(rf"[{HYPHENS}](?<=[^\s\d{HYPHENS}].)[\])]?[\s/|]++(?=[\[(]?[^\W\d])")
# Iberian scribes count the era in the feminine: Mª CCª Lª.
_FEMININE_NUMERAL = re.compile(r"^(\W*[mdclxvij]+)ª")
_FOOTNOTE_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MODERN_ACCENTS = "\u0300\u0301"
_SCRIBES_SIGNS = "&⁊⹒"


def spaced(text: str) -> str:
    """`text` at the same length, with white space between its words and nowhere else."""
    text = _BRACKETED.sub(_blank_remark, text)
    text = _BROKEN_WORD.sub(lambda found: "-" * len(found[0]), text)
    for separator in _SEPARATORS:
        text = text.replace(separator, " ")
    return text


def bare_word(typed: str) -> str:
    """The letters, digits and abbreviation signs of one word, in lower case and one form."""
    word = typed.lower()
    if not (word.isascii() and word.isalnum()):
        word = _FEMININE_NUMERAL.sub(r"\1o", word)
        word = unicodedata.normalize("NFC", word.translate(_BARE_LETTERS))
    return "" if word in _EDITORS_WORDS else word


def _blank_remark(found: re.Match[str]) -> str:
    remark = _REMARK.search(unicodedata.normalize("NFC", found[0].lower()))
    return " " * len(found[0]) if remark else found[0]


class _BareLetters(dict[int, str]):
    """A table for `str.translate` that fills itself as characters turn up."""

    def __missing__(self, code: int) -> str:
        # A degree sign is what many keyboards offer for the raised o of a numeral.
        parts = unicodedata.normalize("NFKD", chr(code).replace("°", "o")).lower()
        written = chr(code) not in _FOOTNOTE_MARKS + "ʼ"
        self[code] = "".join(part for part in parts if written and _is_scribal(part))
        return self[code]


def _is_scribal(character: str) -> bool:
    # Private-use characters are the letters and signs of the Medieval Unicode Font Initiative.
    category = unicodedata.category(character)
    kept = category[0] in "LM" or category in ("Nd", "Co") or character in _SCRIBES_SIGNS
    return kept and character not in _MODERN_ACCENTS


_BARE_LETTERS = _BareLetters()
