"""Splitting a written date into years, periods, days and the words that qualify them."""

import re
import unicodedata
from dataclasses import dataclass

from chartadate.dates.roman import roman_value
from chartadate.dates.vocabulary import DIVISIONS, KINDS, ORDINALS, PARTS, SEASON, Kind

_TOKEN = re.compile(
    r"""(?P<undated>\b(?:(?<![-/])0+(?:[-./]0+)*|9{4}(?:-?99-?99)?|x{4}(?:-xx){0,2}
        |n/a|(?:s\.\s?l\.\s?)?[nsouzb][./]?\s?[dj]|[su]\.\s?a|s[./]\s?f
        |(?:sine?|sans|senza|sem|bez|ohne|uden|uten|utan|ud|no|without|zonder)\.?\s+
         (?:dat[eoauy]m?|fecha|anno|die|jahr|a+r|dag|year))\b)
    |(?P<style>\b(?:a\.\s?d|d\.\s?c|n\.\s?chr|e\.\s?kr|apr?\.\s?j\.?-?c|i\.\s?j
        |(?:n\.|nouv\w*\.?|new|neue[nr])\s?(?:st[iy]le?s?|st?))\b\.?|\b[ld]['’]|(?<=[a-z])['’]s\b|\ba°)
    |(?P<old_style>\b(?:(?:[voa]\.|anc\w*\.?|vieux|old|alte[nr])\s?(?:st[iy]le?s?|st?)
        |(?:style\ de\ paques|osterstil|more\ (?:gallicano|veneto)|m\.\s?v))\b\.?)
    |(?P<margin>(?P<centre>\d{3,4})\s*(?:±|\+\s*/?\s*-)\s*(?P<by>\d{1,3})\b(?:\s*years?)?)
    |(?P<period>(?P<round>\d{2,3}0)(?:'?s|er(?:\s+jahre)?|-?(?:tall?et?s?|tal|arene|erne|ene))\b
        |(?P<stem>\d\d(?=xx|uu|--|\?\?)|\d{3}(?=[xu])|1\d\d(?=[-?]\]|[-?]$))[-xu?]{1,2}(?!\w))
    |(?P<day>(?P<y1>\d{4})(?P<m1>\d\d)(?P<d1>\d\d)(?:\.0)?(?!\d)
        |(?P<y2>\d{3,4})(?P<mark>\ /\ |[-./ ])(?P<m2>\d\d?|xx|\?\?)
            (?P=mark)(?P<d2>\d\d?|xx|\?\?)(?!\d)
            (?:[t\ ]\d\d:\d\d(?::[\d.]+)?(?:z|\ ?[+-]\d\d:\d\d)?)?
        |(?P<d3>\d\d?|xx|\?\?)(?P<mark3>[-./])\ ?(?P<m3>\d\d?|[ivx]{1,4}|\?\?)
            (?P=mark3)\ ?(?P<y3>\d{3,4})(?!\d)
        |(?P<m4>\d\d?)[./](?P<y4>\d{4})(?!\d))
    |(?P<day_and_month>(?:(?<=\d{4}\ )|(?=\d\d?/\d\d?\ \d{4}))
        (?:[12]?\d|3[01])/(?:1[0-2]|[1-9])(?!\d))
    |(?P<damaged>\b(?:[il]|1\.)\d{3}\b)
    |(?P<year>\d{3,}+)(?![a-wyz])(?:[.,]0+(?![\d.]))?
    |(?P<fraction>[1-4]/[2-4])(?!\d)
    |(?P<number>\d++|l[l\d]\b|\dl\b)(?:(?:st|nd|rd|th|ere?|re|eme|de|ste|te|e|o)\b|l\b)?
    |(?P<roman_year>m[.\ o]*(?:cm|cd|d?c{0,4})[.\ o]*(?:xc|xl|l?x{0,4})[.\ o]*
        (?:ix|iv|v?i{0,3}[ij]?)o?(?<!\bm)(?<!\bmo)(?<![.\ ])\b)
    |(?P<at_latest>ad\ quem|\b(?:t\.\s?)?a\.\s?q\b|au\ plus\ tard
        |at\ (?:the\ )?latest|al\ piu\ tardi)
    |(?P<at_earliest>\ba\ quo|\b(?:t\.\s?)?p\.\s?q\b|au\ plus\ tot|at\ (?:the\ )?earliest)
    |(?P<or_shortly>\b(?:or\ (?:shortly|soon|just)|ou\ (?:un\ )?peu|oder\ (?:kurz|bald|wenig)
        |o\ poco|(?:eller|ell?\.)\ (?:kort|strax|straks))\b)
    |(?P<item>\b[a-d]\)(?=\ \d))
    |(?P<word>[^\W\d_]+)
    |(?P<sign>\.\.(?:\.+)?|\S)""",
    re.VERBOSE,
)
_SMALL_ROMAN = re.compile(r"(x{0,2}(?:ix|iv|v?i{0,3}[ij]?))(?:e|eme|o)?")
_SIGNS = {
    **dict.fromkeys(["-", "/", "×", ".."], Kind.TO),
    **dict.fromkeys("[({", Kind.OPEN),
    **dict.fromkeys("])}", Kind.CLOSE),
    **dict.fromkeys([*".,;:", "..."], Kind.STOP),
    **dict.fromkeys("~%≈±", Kind.ABOUT),
    **dict.fromkeys("<≤", Kind.BEFORE),
    **dict.fromkeys(">≥", Kind.AFTER),
    **dict.fromkeys("\"'“”„«»’=°", Kind.FILLER),
    "?": Kind.DOUBT,
    "&": Kind.OR,
}
# As in Polish and Czech: 1375 III 12 and 12 III 1375. Between two years, X makes a range.
_ROMAN_MONTH = re.compile(
    r"""(?P<year>\d{4})[ ./-]+(?:I?X|XII?|I?V|V?I{1,3})\b(?:[ ./-]+(?=\d\d?\b)|\.?$)
    |(?P<day>^(?!V\.\ )|\b\d\d?[ .]+)(?:I?X|XII?|I?V|V?I{1,3})[ .]+(?=\d{4})""",
    re.VERBOSE,
)
_DASHES = re.compile("[\u058a\u05be\u2010-\u2015\u2043\u2212\u2500\u2e17\u2e3a\u2e3b\u2e40\u301c]")
# Digits that the editor has supplied: 13[62], (13)88, 11<7>4.
_SUPPLIED = re.compile(
    r"(?<![\d.])(?!\d{4})(?:1(?:[][()<>]?\d){3}|[5-9](?:[][()]?\d){2})>?(?![][()]?\d)"
)
_ONE_MEANING = {
    "undated": Kind.UNDATED,
    "style": Kind.FILLER,
    "old_style": Kind.OLD_STYLE,
    "day_and_month": Kind.SEASON,
    "damaged": Kind.UNKNOWN,
    "at_latest": Kind.BEFORE,
    "at_earliest": Kind.AFTER,
    "or_shortly": Kind.OR,
    "item": Kind.STOP,
}
_ACCENTS = re.compile("[\u00ad\u0300-\u036f\u200b-\u200f\ufeff]")


@dataclass(slots=True)
class DateToken:
    """`low` and `high` are years, except that a number is in `low` and a part is in per cent."""

    kind: Kind
    text: str
    low: int = 0
    high: int = 0
    capital: bool = False
    spaced: bool = False  # a space stands before or after it
    dotted: bool = False  # a full stop follows it


def tokenise(written: str) -> list[DateToken]:
    cased = written
    if not written.isascii():
        cased = _ACCENTS.sub("", unicodedata.normalize("NFKD", written)).replace("⁄", "/")
        cased = _DASHES.sub("-", cased)
    cased = _SUPPLIED.sub(_whole_year, cased).replace("0kt", "Okt")  # as scanners misread it
    cased = _ROMAN_MONTH.sub(_month_in_words, cased)
    tokens = []
    for found in _TOKEN.finditer(cased.lower()):
        start, end = found.span()
        before, after = cased[start - 1 : start], cased[end : end + 1]
        for token in _read(found):
            token.capital = cased[start : start + 1].isupper()
            token.spaced, token.dotted = " " in (before, after), after == "."
            tokens.append(token)
    return tokens


def _whole_year(found: re.Match[str]) -> str:
    """Without its brackets, unless it is two days, as in "12(13) May 1250"."""
    two_days = re.fullmatch(r"\d\d?\((?:[0-2]\d|3[01])", found[0])
    if two_days and re.search(r"\d{3}", found.string):
        return found[0]
    return re.sub(r"\D", "", found[0])


def _month_in_words(found: re.Match[str]) -> str:
    """Any month will do, since only the year is kept."""
    after = re.match(r"\d*", found.string[found.end() :])
    is_short_year = found["year"] and after and int(after[0] or 0) > 31
    return found[0] if is_short_year else f"{found['year'] or found['day']} May "


def _read(found: re.Match[str]) -> list[DateToken]:
    text = found[0]
    if found.lastgroup in _ONE_MEANING:
        return [DateToken(_ONE_MEANING[found.lastgroup], text)]
    match found.lastgroup:
        case "margin":
            centre, margin = int(found["centre"]), int(found["by"])
            return [DateToken(Kind.YEAR, text, centre - margin, centre + margin)]
        case "period":
            low = int(found["round"] or found["stem"].ljust(4, "0"))
            century = len(found["stem"]) == 2 if found["stem"] else low % 100 == 0
            return [DateToken(Kind.PERIOD, text, low, low + (99 if century else 9))]
        case "day":
            return _calendar_day(found)
        case "year":
            return [DateToken(Kind.YEAR, text, int(found["year"]), int(found["year"]))]
        case "roman_year":
            year = roman_value(re.sub("[. o]", "", text))
            return [DateToken(Kind.YEAR if year > 1001 else Kind.UNKNOWN, text, year, year)]
        case "fraction":
            return [part_token(text, int(text[0]), int(text[2]))]
        case "number":
            return [DateToken(Kind.NUMBER, text, int(found["number"].replace("l", "1")))]
        case "word":
            return [_word(text)]
    return [DateToken(_SIGNS.get(text[:3], Kind.UNKNOWN), text[:3])]


def part_token(text: str, piece: int, pieces: int) -> DateToken:
    """The third quarter is piece 3 of 4."""
    kind = Kind.PART if 1 <= piece <= pieces else Kind.UNKNOWN
    return DateToken(kind, text, 100 * (piece - 1) // pieces, 100 * piece // pieces)


def _calendar_day(found: re.Match[str]) -> list[DateToken]:
    def field(letter: str) -> int:
        digits = next(filter(None, (found.groupdict().get(letter + form) for form in "1234")), "")
        return int(digits) if digits.isdecimal() and digits != "99" else 0

    year, month, day = field("y"), field("m"), field("d")
    if found["y3"]:  # day first or month first: the year is the same
        month, day = sorted((month, day))
    if month > 12 or day > 31:
        return [DateToken(Kind.YEAR, found[0])]  # no year at all, and so refused
    return [DateToken(Kind.SEASON, "")] * bool(month or day) + [
        DateToken(Kind.YEAR, found[0], year, year)
    ]


def _word(word: str) -> DateToken:
    if word in KINDS:
        return DateToken(KINDS[word], word)
    if word in PARTS:
        return DateToken(Kind.PART, word, *PARTS[word])
    if word in DIVISIONS:
        return DateToken(Kind.DIVISION, word, DIVISIONS[word])
    if word in ORDINALS:
        return DateToken(Kind.NUMBER, word, ORDINALS[word])
    if (roman := _SMALL_ROMAN.fullmatch(word)) and roman[1]:
        return DateToken(Kind.NUMBER, word, roman_value(roman[1]))
    return DateToken(Kind.SEASON if SEASON.fullmatch(word) else Kind.UNKNOWN, word)


def kinds_of(tokens: list[DateToken]) -> str:
    return "".join([token.kind for token in tokens])
