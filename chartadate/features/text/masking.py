"""Finding the words of a text that give its year away.

Each word gets a letter for its part in a dating clause, and patterns over those letters find the
years. "Datum anno domini m cd l i in Oslo" reads ".AEmCii..".
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from chartadate.features.text.editing import bare_word
from chartadate.features.text.number_words import skeleton
from chartadate.features.text.numerals import CENTURY, LOOKALIKE, NUMBER, THOUSAND, read_numeral

YEAR_WORD = "A"
ERA_WORD = "E"
REIGN_WORD = "R"
JOINING_WORD = "&"
_CLAUSE_WORDS = {
    YEAR_WORD: "anno anni annis annos annum ao aar ar ara aara aaret aren are ari aare aret areno"
    " arum arom ars aars vetr vetra vetre vetri vetrar vetrum veter vettær vinter vintra jar jare"
    " jaren jares jaer jaere year yere yeer yeare lan lam ans annee ano anos año años era",
    ERA_WORD: "domini dni dominice etc christi cristi xpi incarnationis incarnacionis incarnatione"
    " incarnacione nativitate nativitatis gracie gratie salutis eiusdem nostri nostre nostro"
    " gudz guds byrd byrdh burd byrde burdar geburt gebort geboort heren herren herrn lord grace"
    " seigneur senhor señor nascimento nascimiento vars vors wårs unsers unses onses our",
    REIGN_WORD: "regni pontificatus consecrationis consecracionis imperii rikis rikes riges rikiz"
    " rikens biskupsdømis biskupsdømes reichs reiches rikes rijcs reign reigne regne reinado",
    JOINING_WORD: "et & ⁊ ok oc og och ock und vnd unde unnd ende and e y a aa ab oppa uppa paa"
    " pa thet thy thui po up vp ded the of de du le im jm in jn jnn indem dem den darna darnach"
    " dar na nach efter epter eftir eptir",
    "#": "no nr",  # before the number of another charter in the edition
}
_PARTS = {word: part for part, words in _CLAUSE_WORDS.items() for word in words.split()}
_PARTS_BY_SKELETON = {skeleton(word): part for word, part in _PARTS.items() if len(word) > 3}
# A raised o that has come loose, or has stuck to the next numeral.
_PARTS |= dict.fromkeys(("o", "occ", "odc", "oxl", "oxc", "ol"), LOOKALIKE)

_NUMBERS = re.compile(r"[CNmiw](?:[&A]{0,6}[CNmiw])*+A?")
_SURE_YEAR = re.compile(r"C|m&?[Nmiw]|[Nw]A")
_CUE = re.compile(r"(?:A[ER&]{0,5}|R[E&]{0,3})$")
# Whatever stands in "in the ... year of our reign" is a number, however it is spelled.
_OTHER_NUMBERS = re.compile(r"\.(?<=&\.)(?=AE?R)|#(?=[CN])|N")


class Token(NamedTuple):
    plain: str
    part: str  # empty for a token with no letters
    values: tuple[int, ...] = ()


@lru_cache(maxsize=2**17)
def read_token(typed: str) -> Token:
    word = bare_word(typed)
    if not word:
        return Token("", "")
    if word in _PARTS:
        return Token(word, _PARTS[word])
    bones = skeleton(word)
    if numeral := read_numeral(word, bones):
        return Token(word, *numeral)
    if not word.isalpha() and (letters := re.sub(r"\d", "", word)) != word:
        return read_token(letters) if letters else Token(word, NUMBER)  # a footnote's number
    return Token(word, _PARTS_BY_SKELETON.get(bones, "."))


def year_spans(parts: str) -> Iterator[tuple[int, int]]:
    """Runs of numbers that are, or may be, a year, with the words that join them."""
    for run in _NUMBERS.finditer(parts):
        start, end = run.span()
        if _SURE_YEAR.search(parts, start, end) or _is_cued(parts, start, end):
            yield start, end


def masked_positions(parts: str) -> set[int]:
    """Every year, and every other word that can only be a number."""
    masked = {found.start() for found in _OTHER_NUMBERS.finditer(parts)}
    for start, end in year_spans(parts):
        # "A thousand winters and three hundred" goes whole. In a regnal year, "year" stays.
        whole = CENTURY in parts[start:end] or THOUSAND in parts[start:end]
        masked |= set(range(start, end)) - {-1 if whole else parts.rfind(YEAR_WORD, start, end)}
    return masked


def _is_cued(parts: str, start: int, end: int) -> bool:
    before_reign = parts[end - 1] == YEAR_WORD and parts.startswith(
        (REIGN_WORD, ERA_WORD + REIGN_WORD), end
    )
    return before_reign or bool(_CUE.search(parts, max(start - 6, 0), start))
