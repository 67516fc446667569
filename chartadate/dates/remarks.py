"""What stands beside a date and leaves its year alone: a place, or a remark about the day."""

import re

from chartadate.dates.tokens import DateToken, kinds_of
from chartadate.dates.vocabulary import COPY, DAY_NAME, Kind

_REMARK = re.compile(
    r"""(?P<date>[YP](?:\.?[dM])*[)?]*(?:--+)?)
    (?P<mark>\.[.)]*|(?=\(d?x[-xd.?]*\)\.?$)\(d?|(?<=[dM])|(?<=--))
    (?:-[^YPx]*)? (?P<word>x) [^YP]*$""",
    re.VERBOSE,
)
_ABOUT_THE_DAY = (
    re.compile(r"Y(?:\.?[dM])*+[)?]*(?P<remark>[.(][^YPC]*M[^YPC]*)$"),
    # The charter's own words for a day that has been worked out: 1475 Okt. 27 (am avende Simonis)
    re.compile(r"(?:Y\.?(?:M\.?d|d\.?M)|(?:M\.?d|d\.?M)\.?Y)\.?(?P<remark>\(\.?x[^YP]*\)\.?)$"),
)
_PLACE = re.compile(r"\(?-?(?P<name>x(?:[-|x.]*x)?)\??\)?(?P<mark>[.)])")
_SHORTEST_UNABBREVIATED = 5


def without_remarks(tokens: list[DateToken]) -> list[DateToken]:
    tokens = _join_day_names(tokens)
    if Kind.UNKNOWN not in kinds_of(tokens):
        return tokens
    return _without_place_before(_without_remark_after(tokens))


def _join_day_names(tokens: list[DateToken]) -> list[DateToken]:
    """Make one token of "Monday after St Martin", whose "after" is not about the year."""
    for at, token in enumerate(tokens):
        if token.kind == Kind.SEASON and DAY_NAME.fullmatch(token.text):
            words = "".join("," if t.text in ",;" else t.kind for t in tokens[at + 1 :])
            if name := re.match(r"(?:[ .<>dph]*(?:-?x|M))+", words):
                del tokens[at + 1 : at + 1 + name.end()]
    return [token for token in tokens if token.kind != Kind.FILLER]


def _without_remark_after(tokens: list[DateToken]) -> list[DateToken]:
    kinds = kinds_of(tokens)
    if re.search(r"x[^YP]*[<>~][.)?]*$", kinds):  # 1250, Paris, or later
        return tokens
    if found := _REMARK.search(kinds):
        set_off, has_month = bool(found["mark"]), bool(re.search("M|--", kinds))
        if set_off + has_month + tokens[found.start("word")].capital >= 2:
            return tokens[: found.end("date")]
    for found in filter(None, (pattern.search(kinds) for pattern in _ABOUT_THE_DAY)):
        remark = tokens[found.start("remark") :]
        if all(token.low <= 31 for token in remark if token.kind == Kind.NUMBER):
            return tokens[: found.start("remark")]
    return tokens


def _without_place_before(tokens: list[DateToken]) -> list[DateToken]:
    kinds = kinds_of(tokens)
    found = _PLACE.match(kinds)
    if not found:
        return tokens
    name, mark = tokens[slice(*found.span("name"))], tokens[found.start("mark")].text
    if not (name[0].capital and name[-1].capital) or any(COPY.match(t.text) for t in name):
        return tokens
    # "Enn. 1400" and "[Ennen] 1400" may be "before" in a language that is not known here.
    is_whole = mark == "." and len(name[-1].text) >= _SHORTEST_UNABBREVIATED
    after_at = Kind.TO in kinds[: found.start("name")]  # à Paris
    if mark in ",;" or after_at or (is_whole and Kind.SEASON in kinds):
        return tokens[found.end() :]
    return tokens
