"""Whether a catalogue's words describe an original, a copy or a forgery."""

import re
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile

_FORGERY = re.compile(
    r"forge[dr]|spurious|f[äa]lsch(?:ung|t)|f[öo]rfalsk|vervals|\bfaux|\bfals(?:um|o|ifi|yfi)|pseudo"
)
_COPY = re.compile(
    r"\b[ck][oó]p(?:[iy]|\b)|a[bfv]s(?:ch|k)rift|\b(?:insert|vidim|transs?um|inspex|od?pis)"
)
_ORIGINAL = r"(?:or\b|or[iy]g\w*|ausfertigung)"
_LOST = (
    r"(?:lost|perd[iu]|verloren|deperdit|f[öo]rlora|ta[bp]t|dispar|d[ée]truit|destroy|verscholl)\w*"
)
# "Not a forgery", "unverfälscht".
_DENIED = re.compile(
    r"\b(?:not?|nicht|kein\w*|non|pas|ikke|inte|ej|niet|geen|nie)[ -]+(?:(?:an?|une?|en) )?\w+"
    r"|\b(?:[ou]n(?:ge|ver)|unforge|[ou]f[öo]rfalsk)\w*"
)
_CLAUSE_END = re.compile(r"[,;:()\[\]]| (?:with|mit|avec|med|met|con|but|aber|mais) ")
_SEAL = re.compile(
    r"seal|sie?g[ei]l|\bsg\b|sceau|\bscel|segl|zegel|\bsell?os?\b|piecz|peče|\bbull[ae]\b"
)
# The original itself is lost only where the clause names nothing else that could be.
_FILLER = (
    rf"(?:{_ORIGINAL}|perg\w*|parch\w*|pap\w*|now|heute|nu|aujourd.hui|auj|ist?|was|est|the|das"
    r"|on|auf|sur|seit|since|probably|presumably|wohl|\d+)"
)
_ITSELF_LOST = re.compile(
    rf"\W*(?:{_FILLER}\W+)*{_LOST}(?:\W+{_FILLER})*"
    r"(?:\W*$|\W+(?:i[nm]?|en|by|during|after|before|depuis)\b|\.| -)"
)


class Tradition(StrEnum):
    ORIGINAL = "original"
    COPY = "copy"
    FORGERY = "forgery"


@lru_cache(maxsize=1024)
def tradition_of(wording: str) -> Tradition | None:
    """None where the wording does not say. No wording at all stands for an original."""
    if not re.search(r"\w", wording):
        return Tradition.ORIGINAL
    wording = _DENIED.sub("", wording[:1000].lower())
    clauses = _CLAUSE_END.split(wording)
    if any(_FORGERY.search(clause) and not _SEAL.search(clause) for clause in clauses):
        return Tradition.FORGERY
    if re.match(rf"\W*(?:{_LOST} )?{_ORIGINAL}", wording):
        before_seal = takewhile(lambda clause: not _SEAL.search(clause), clauses)
        return Tradition.COPY if any(map(_ITSELF_LOST.match, before_seal)) else Tradition.ORIGINAL
    return Tradition.COPY if _COPY.search(wording) else None
