"""Telling numbers from words: digits, Roman numerals as scribes write them, and number words."""

import re
from typing import NamedTuple

from chartadate.dates.roman import roman_value
from chartadate.text.clause.number_words import word_values
from chartadate.text.spelling import skeleton

# How surely a word is a number. Each is one letter, so that a text can be searched as a string.
CENTURY = "C"  # a hundred or more: 1350, mcccl, millesimo
NUMBER = "N"  # a smaller one that is nothing else: 12, xxta, quinto
THOUSAND = "m"  # m or mo, which also abbreviate words
LOOKALIKE = "i"  # a numeral or a word: i (in), vi (we), di
SMALL_WORD = "w"  # a number word that is ordinary wording too: fyrsta, ein, prima


class Numeral(NamedTuple):
    kind: str
    values: tuple[int, ...]  # its parts in order; empty where it cannot be read


_ROMAN = re.compile(
    r"""(?:anno|ao|domini|dni|etc)??
    (?: (?P<thousand>m) (?:mo|o)? )?
    (?: (?: (?P<times>x?v?i{0,4})(?<=[vi])c | (?P<hundreds>cd|cm|d?c{1,5}|d) ) (?:mo|o)? )?
    (?: (?P<tens>xc|xl|l?x{1,5}|l) (?:mo|o)? )?
    (?P<units>ix|iv|v?i{1,5}|v|\d)?""",
    re.VERBOSE,
)
_ROMAN_LETTERS = str.maketrans("juwɔ", "ivvc", "".join(map(chr, range(0x300, 0x370))))
_RAISED_ENDING = re.compile(
    r"(?:s?t|[dmnv])?(?:[aeoæiv][nmrs]?)?|z|s?th?|[nr]d|i?es?me|[eo]?etc|[gt][ia]|(?:ti)?[cm]"
)
_PLAIN_ENDINGS = ("", "o", "mo")
_UNIT_ENDINGS = (*_PLAIN_ENDINGS, "to", "ta", "tæ", "do", "da", "ten", "th")
# No word begins with these numerals, whatever follows.
_SURELY_ROMAN = re.compile(
    r"x[xlcvi]|(?:[cl]|md)o?x|iii|cc|mo?cd|cd[ol]|mdo?[lv]|mdii|modc|mdc|mcl[iv]"
)
# These are numerals when they stand alone, but "xpi", "mdo" and "dca" with a stroke are words.
_ROMAN_ALONE = re.compile(r"(?:i?x(?:[mt]?[oaæe]|ten|d[ae])?|(?:m[cd]|cd|dx)i?o?|dc)")
# Numerals that have run into a neighbouring word, or that break the rules.
_GLUED_CENTURY = re.compile(
    r"ccc|mo?c[cd]|mdx|cdo?[xl]|^(?:modo?l|o?cdo|ocd|odc|cco|(?:mo)?coco[cl])"
)
_GLUED_NUMBER = re.compile(r"xx|xoxo|^(?:x[lvic]|lx|v?iii)|[^aeiovæœø]xv?i+o?$")
_MAY_HOLD_NUMERAL = re.compile(
    r"[\dx]|^[mdclvuwij](?:[mdclvuwijotqnps\u0300-\u036f]|$)|c[cd]|md|dc"
)
_LATIN_ORDINAL = re.compile(
    r"(?:prim|se[ck][uv]nd|ter[ct][ij]|q[uv]art|q[uv]int|sext|o[ck]ta[uvw]|non|im)o$"
)
_MISSPELT_NUMBER = re.compile(
    r"h[uvwo]nde?r[aeiouæ]?[dtð]|^(?:th?|þ)[uvwy]s+h?[aeiuy]nd|sind[sz]?t[iy]"
    r"|^(?:mo?)?(?:mill?e|duc|q[uv]a|q[uv]in|oct|sept|sex|non|tr[ei][cg]|[uv]i[cg]).*[ei][scz]+imo"
)
# Common words that the loose spelling of numbers would take in: "under" is not "hundert".
_ORDINARY_WORD = re.compile(
    r"""[uvw]+n+(?:d.*(?<!m.)(?<!mum)|s)|[uvw]m|ath?|atth?|(?:þ|th)[uvw]?[iyj]+|th[eo]n*[de]?
    |f[iy]r(?:i|ir|r.)?|m[iy]+l+(?!e$|mo$|e[sczq]|e(?:due|tre))[^l]+|miles|cens.+|h?[uvw][eæ]r[eot]*
    |eth?er|des|descent|dies|non|nonas|actum|sende|anders|tii?d|oluff?|tuus""",
    re.VERBOSE,
)
_GLUED_ORDINAL = re.compile(r"oct[aov]|vndec|vi[cg]esim|decim|dvodec")
# Spelled like a numeral or like another language's number: 509, "sette", "seize", "seksten".
_FALSE_FRIENDS = {
    word: value
    for value, words in {
        6: "sesse zesse sechsten",
        7: "set sete siete",
        8: "ahten",
        10: "dix",
    }.items()
    for word in words.split()
}
_FOUR_SCORE = ("iiiixx", "ivxx")
_MAY_BE_GLUED = re.compile(r"m[cd]|mo?dc|cd|dc|x(?!p)|ix")
_SPANISH_NAME = re.compile("xime[nr]|ximon|xa[lnrtuv]")
_STROKE = re.compile("[\u0300-\u0362]")
_DIGITS = re.compile(r"\d+")


def read_numeral(word: str, bones: str) -> Numeral | None:
    """What number a bare word may be. `bones` is its skeleton."""
    if word in _FALSE_FRIENDS:
        return Numeral(SMALL_WORD, (_FALSE_FRIENDS[word],))
    if word in _FOUR_SCORE:
        return Numeral(NUMBER, (80,))
    if _SPANISH_NAME.match(word):
        return None
    if _MAY_HOLD_NUMERAL.search(word) and (numeral := _in_signs(word)):
        return numeral
    values = word_values(bones)
    if not values or _ORDINARY_WORD.fullmatch(word):
        misspelt = len(word) > 6 and _MISSPELT_NUMBER.search(word)
        return Numeral(CENTURY, ()) if misspelt else None
    if max(values) >= 100 and len(bones) > 4:
        return Numeral(CENTURY, values)
    if values == (1000,):
        return Numeral(THOUSAND, values)
    return Numeral(NUMBER if _LATIN_ORDINAL.search(word) else SMALL_WORD, values)


def _in_signs(word: str) -> Numeral | None:
    letters = word.translate(_ROMAN_LETTERS)
    if digits := _DIGITS.findall(word):
        if len(digits[0]) > 2:
            whole = len(digits) == 1 and len(digits[0]) <= 4
            return Numeral(CENTURY, (int(digits[0]),) if whole else ())
        if word.startswith(digits[0]) and _RAISED_ENDING.fullmatch(letters, len(digits[0])):
            return Numeral(NUMBER, (int(digits[0]),))
    found = _leading_numeral(letters)
    values, ending = _roman_values(found), letters[found.end() :]
    sure = (
        _SURELY_ROMAN.search(found[0])
        or (_ROMAN_ALONE.fullmatch(letters) and not _STROKE.search(word))
        or (digits and len(ending) < 3)
        or _LATIN_ORDINAL.match(ending)
        or (found[0] in ("m", "mo", "md", "mdo") and ending.endswith("imo") and len(ending) > 5)
    )
    if values and sure:
        from_words = () if _RAISED_ENDING.fullmatch(ending) else word_values(skeleton(ending))
        values += from_words
        readable = from_words or ending[:1] not in "ivxlcdm" or _RAISED_ENDING.fullmatch(ending)
        return Numeral(CENTURY if max(values) >= 100 else NUMBER, values if readable else ())
    if _GLUED_CENTURY.search(letters):
        return Numeral(CENTURY, ())
    if _GLUED_NUMBER.search(letters):
        return Numeral(NUMBER, ())
    if values and ending in (_UNIT_ENDINGS if values[0] < 10 else _PLAIN_ENDINGS):
        return Numeral(THOUSAND if values == (1000,) else LOOKALIKE, values)
    return Numeral(LOOKALIKE, ()) if _MAY_BE_GLUED.match(letters) else None


def _leading_numeral(letters: str) -> re.Match[str]:
    """The numeral that `letters` begin with. In "mdvndecimo", the v belongs to the word."""
    ordinal = _GLUED_ORDINAL.search(letters, 2)
    found = _ROMAN.match(letters, 0, ordinal.start() if ordinal else len(letters))
    assert found  # every part is optional
    return found


def _roman_values(found: re.Match[str]) -> tuple[int, ...]:
    return tuple(
        (int(letters) if letters.isdecimal() else roman_value(letters))
        * (100 if part == "times" else 1)
        for part, letters in found.groupdict().items()
        if letters
    )
