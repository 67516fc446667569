"""What the name and the language that an edition gives a division say of its content."""

import re
from enum import StrEnum
from functools import lru_cache

from chartadate.formats.xml.markup import DIVISIONS, XML, Element, local_name, stated

UNNAMED = "unnamed"


class Aside(StrEnum):
    """What stands beside the scribe's text. The values name the details that are kept."""

    BACK = "notes on the back"
    OTHER = ""
    TRANSLATION = "translation"
    SUMMARY = "summary"


_ASIDES = {
    Aside.BACK: r"dors[aeou]|\btergo|r[üu]e?ck(?:ver|seit)|\b(?:on )?back\b|\bau dos|p[åa]skrift",
    Aside.OTHER: r"[ck]omm?ent|\b[ck]om\b|\bapp(?:arat|\b)|[ck]riti|note(?:s?\b)|\bnts\b|\bbibl?\b"
    r"|biblio|literat|tradition|[üu]e?berliefer|introdu|einleit|anmerk|remar[kq]|margin|\bindex"
    r"|descri|beschreib|pala?e?ogra|seal|siegel|sceau|variant|metadat|archiv|preface|vorbemerk",
    Aside.TRANSLATION: r"translat|tradu|[üu]e?bersetz|overs[æae]+tt?|översätt|vertal|\btrans?l?\b",
    Aside.SUMMARY: r"abstract|summary|regest|analys|r[ée]sum|sommai|argument|zusammenfass",
}
CHARTER = re.compile(r"ch?arte?r?a?|act[ea]?|deed|do[ck]ument\w?|urkunde|diplom[ae]?|letter")
# The names of a transcription, the surest first. Only one of them is the text.
_RENDERINGS = (
    r"trans[ck]ri|trascri",
    r"\bbase|tenor|teneur|\borig|wortlaut",
    r"edi[tcz]i|edited",
    r"(?<!con)(?<!para)text(?! ?part)|\btxt\b|\btesto\b",
    rf"^(?:{CHARTER.pattern})$",
    r"diplomati",
    r"facsim|normali|regulari|interpretat",
)
_PART = re.compile(
    r"proto[ck]ol|eschato|context|invocat|intitulat|inscript|salutat|arenga|pr[eé]ambul|promulg"
    r"|notifi|publicatio|narratio|expos[eé]|disposit|sanctio|corrobor|subscri|souscri|dat(?:io|um)"
    r"|apprecat|insert|textpart|\b(?:part|page|folio|recto|verso|column|section|clause|paragraph)\b"
)
_LIVING = re.compile(
    r"(?!la\b)(?:[a-z]{2}|cat|ces|cze|dan|deu|dut|eng|fin|fra|fre|ger|hun|isl|ita|nld|nob|nor|pol"
    r"|por|spa|swe)(?:-[A-Z]{2})?$"
)


def name_of(element: Element) -> str:
    """Its type. Failing that, whatever else says that it is not the text."""
    own = [element.get(attribute, "") for attribute in ("subtype", "rend", "place", "ana", "n")]
    typed = _tidy(element.get("type", ""))
    if aside_of(typed) is None and (aside := _first_aside(" ".join(own))):
        return aside
    if aside_of(typed) is None and "verso" in element.get("place", ""):
        return "dorsal"
    return typed or (_tidy(own[0]) if local_name(element) in DIVISIONS else "")


@lru_cache(1024)
def _tidy(name: str) -> str:
    return "_".join(re.findall(r"[^\W\d_]+", name[:60].lower()))


@lru_cache(1024)
def _first_aside(names: str) -> str:
    # "back" and "margin" are also styles, as in margin-left: 2em.
    found = [] if ":" in names else _tidy(names).split("_")
    return next((name for name in found if aside_of(name) is not None), "")


@lru_cache(1024)
def aside_of(name: str) -> Aside | None:
    spaced = name.replace("_", " ")
    return next((aside for aside, names in _ASIDES.items() if re.search(names, spaced)), None)


@lru_cache(1024)
def rendering_rank(name: str) -> int | None:
    """None unless the name is that of a transcription."""
    spaced = name.replace("_", " ")
    ranks = (rank for rank, names in enumerate(_RENDERINGS) if re.search(names, spaced))
    return next(ranks, None) if aside_of(name) is None else None


def is_part(name: str) -> bool:
    """Whether it names a piece of one charter, such as a clause or a page."""
    return bool(_PART.search(name.replace("_", " ")))


def language_of(element: Element) -> str:
    return stated(element.get(f"{XML}lang") or element.get("lang", ""))


def is_living(language: str) -> bool:
    """Whether the code is one that a translation could have."""
    return bool(_LIVING.match(language))
