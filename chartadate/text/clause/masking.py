"""Finding the words of a text that give its year away.

Each word gets a letter for its part in a dating clause, and patterns over those letters find the
years. "Datum anno domini m cd l i in Oslo" reads ".AEmCii..".
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from chartadate.text.clause import numerals
from chartadate.text.editing import bare_word
from chartadate.text.spelling import skeleton

YEAR_WORD = "A"
ERA_WORD = "E"
REIGN_WORD = "R"
JOINING_WORD = "&"
_CLAUSE_WORDS = {
    YEAR_WORD: "anno anni annis annos annum ao aar ar ara aara aaret aren are ari aare aret areno"
    " arum arom ars aars vetr vetra vetre vetri vetrar vetrum veter vettær vinter vintra jar jare"
    " jaren jares jaer jaere iar jâr jâre year yere yeer yeare lan lam ans annee ano anos año años"
    " era",
    ERA_WORD: "domini dni dominice etc christi cristi xpi incarnationis incarnacionis incarnatione"
    " incarnacione nativitate nativitatis gracie gratie salutis eiusdem nostri nostre nostro"
    " gudz guds byrd byrdh burd byrde burdar geburt gebort geboort heren herren herrn lord grace"
    " seigneur senhor señor nascimento nascimiento vars vors wårs unsers unses onses our",
    REIGN_WORD: "regni pontificatus consecrationis consecracionis imperii rikis rikes riges rikiz"
    " rikens biskupsdømis biskupsdømes reichs reiche reiches rijcs reign reigne regne reinado"
    " indictione indiccione indicione",
    JOINING_WORD: "et & ⁊ ok oc og och ock und vnd unde unnd ende and e y a aa ab oppa uppa paa"
    " pa thet thy thui po up vp ded the of de du le im jm in jn jnn indem dem den darna darnach"
    " deme ym unt vnt dornach dar na nach efter epter eftir eptir",
    "#": "no nr",  # before the number of another charter in the edition
}
_PARTS = {word: part for part, words in _CLAUSE_WORDS.items() for word in words.split()}
_PARTS_BY_SKELETON = {skeleton(word): part for word, part in _PARTS.items() if len(word) > 3}
# A raised o that has come loose, or has stuck to the next numeral.
_PARTS |= dict.fromkeys(("o", "occ", "odc", "oxl", "oxc", "ol"), numerals.LOOKALIKE)

_NUMBERS = re.compile(r"[CNmiw](?:[&A]{0,6}[CNmiw])*+A?")
_SURE_YEAR = re.compile(r"C|m&?[Nmiw]|[Nw]A")
_CUE = re.compile(r"(?:A[ER&]{0,5}|R[E&]{0,3}|R[E&.]{1,3}&)$")
# "Anno regni regis Edwardi filii regis Henrici vj": the number may follow all the king's titles.
_REGNAL_CLAUSE = re.compile(r"A(?<![CNiw]A)[E&]{0,3}R(?:[CNiw]*+[^CNiw]){0,10}[CNiw]*")
# "Fourteen hundred years and in the ... year": a number, however it is spelled.
_UNKNOWN_NUMBER = re.compile(r"(C[Nmiw&A]{0,10}&)\.(?=A)")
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
    if numeral := numerals.read_numeral(word, bones):
        return Token(word, *numeral)
    if not word.isalpha() and (letters := re.sub(r"\d", "", word)) != word:
        return (
            read_token(letters) if letters else Token(word, numerals.NUMBER)
        )  # a footnote's number
    return Token(word, _PARTS_BY_SKELETON.get(bones, "."))


def parts_of(tokens: Iterable[Token]) -> str:
    """A letter for each token."""
    return _UNKNOWN_NUMBER.sub(
        rf"\1{numerals.SMALL_WORD}", "".join([token.part for token in tokens])
    )


def year_spans(parts: str) -> Iterator[tuple[int, int]]:
    """Runs of numbers that are, or may be, a year, with the words that join them."""
    for run in _NUMBERS.finditer(parts):
        start, end = run.span()
        if _SURE_YEAR.search(parts, start, end) or _is_cued(parts, start, end):
            yield start, end


def masked_positions(parts: str) -> set[int]:
    """Every year, and every other word that can only be a number."""
    masked = {found.start() for found in _OTHER_NUMBERS.finditer(parts)}
    for clause in _REGNAL_CLAUSE.finditer(parts):
        masked |= {
            at
            for at in range(*clause.span())
            if parts[at] in (numerals.LOOKALIKE, numerals.SMALL_WORD)
        }
    for start, end in year_spans(parts):
        # "A thousand winters and three hundred" goes whole. In a regnal year, "year" stays.
        whole = numerals.CENTURY in parts[start:end] or numerals.THOUSAND in parts[start:end]
        masked |= set(range(start, end)) - {-1 if whole else parts.rfind(YEAR_WORD, start, end)}
    return masked


def _is_cued(parts: str, start: int, end: int) -> bool:
    before_reign = parts[end - 1] == YEAR_WORD and parts.startswith(
        (REIGN_WORD, ERA_WORD + REIGN_WORD), end
    )
    return before_reign or bool(_CUE.search(parts, max(start - 6, 0), start))
