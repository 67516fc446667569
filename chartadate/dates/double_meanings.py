"""Words and single letters whose meaning depends on their neighbours."""

from chartadate.dates.tokens import DateToken, kinds_of
from chartadate.dates.vocabulary import LAST, PARTS, Kind

# Vers, hacia, um; efter, post; før. Not so "a." (anno, ante), "d." (dopo, died), "n." (nach, noin).
_BEFORE_A_YEAR = {
    **dict.fromkeys("vhu", Kind.ABOUT),
    **dict.fromkeys("ep", Kind.AFTER),
    "f": Kind.BEFORE,
    **dict.fromkeys("adn", Kind.UNKNOWN),
}
_BEFORE_JAHRHUNDERT = {"a": PARTS["anfang"], "m": PARTS["mitte"], "e": PARTS["ende"]}
_LETTERS = {*_BEFORE_A_YEAR, *_BEFORE_JAHRHUNDERT, *"oy"}
_ARTICLES = ("le", "dem", "den", "the", "il")
_NOT_RANGES = (("mid", "-"), ("", "au"))


def settle_double_meanings(tokens: list[DateToken]) -> None:
    words = [token for token in tokens if token.kind not in ".()"]
    texts = ["", *(token.text for token in words), "", ""]
    _settle_words(words, texts)
    if _LETTERS.isdisjoint(texts):
        return
    kinds = f"^{kinds_of(words)}$"
    for at, token in enumerate(words, 1):
        if token.text in _BEFORE_JAHRHUNDERT and texts[at + 2].startswith(("jh", "jahrh")):
            token.kind, (token.low, token.high) = Kind.PART, _BEFORE_JAHRHUNDERT[token.text]
        elif token.text in _LETTERS:
            token.kind = _letter(token, kinds[:at], kinds[at + 1 :].replace(Kind.FILLER, ""), texts)


def _settle_words(words: list[DateToken], texts: list[str]) -> None:
    kinds = f"^{kinds_of(words)}$"
    for at, token in enumerate(words, 1):
        text, before, after = token.text, kinds[at - 1], kinds[at + 1]
        if text == "c" and before == Kind.NUMBER and after not in "YdM":  # 14th c.
            token.kind = Kind.CENTURY
        elif text == "in" and before in "dCP":  # s. xiv in.
            token.kind, (token.low, token.high) = Kind.PART, PARTS["early"]
        elif text == "third" and after == Kind.DIVISION:
            token.kind, token.low = Kind.NUMBER, 3
        elif text == "x" and (before == Kind.CENTURY or (after == "M" and before != "Y")):
            token.kind, token.low = Kind.NUMBER, 10  # s. x, X kal. Maii
        elif text in ("senare", "senere", "prima") and after == Kind.DIVISION:
            token.kind, token.low = Kind.NUMBER, 1 if text == "prima" else LAST
        elif text == "av" and at in (1, len(words)):  # avant
            token.kind = Kind.BEFORE
        elif text == "non" and after == Kind.SEASON:  # the nones
            token.kind = Kind.SEASON
        elif (texts[at - 1], text) in _NOT_RANGES or (token.kind, after) == ("-", "C"):
            token.kind = Kind.FILLER
        elif token.kind == Kind.NUMBER and token.low <= 31 and texts[at - 1] in _ARTICLES:
            is_ordinal = Kind.CENTURY in kinds or Kind.DIVISION in kinds or "c" in texts
            token.kind = Kind.NUMBER if is_ordinal else Kind.SEASON  # avant le 9


def _letter(token: DateToken, before: str, after: str, texts: list[str]) -> Kind:
    letter = token.text
    joins = letter == "u" or (letter in "eoy" and not token.dotted)  # und; and, or
    if joins and before[-1] in "YM" and after[0] in ("Y", before[-1]):
        return Kind.OR
    if letter not in _BEFORE_A_YEAR:
        return token.kind
    if letter == "a" and before[-1] in "<>":  # antérieur à
        return Kind.FILLER
    if letter == "a" and Kind.YEAR in before:
        return Kind.BEFORE if "p" in texts and token.dotted else Kind.TO
    if after[0] == Kind.YEAR:
        # "v. 1170 Mai 4" is in the German order, where it is "vor".
        is_vor = letter == "v" and (after[1] == Kind.SEASON or "n" in texts)
        is_label = token.capital and not token.dotted
        return Kind.UNKNOWN if is_vor or is_label else _BEFORE_A_YEAR[letter]
    if Kind.CENTURY in before + after:
        return Kind.ABOUT if letter == "v" and after[0] in "pd" else token.kind
    if after[0] in "dM" and token.dotted and (letter, after[0]) != ("v", "M") and letter != "d":
        # Whatever it says of a day that follows its year, the year stands.
        return Kind.ABOUT if Kind.YEAR in before else _BEFORE_A_YEAR[letter]
    return token.kind
