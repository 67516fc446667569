"""TEI: a charter in each document, or in each text or division of a cartulary."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from chartadate.formats.marked_dates import MarkedDate
from chartadate.formats.records import CharterRecord, FormatError, Problem, Reading
from chartadate.formats.traditions import Tradition
from chartadate.formats.xml.dates import document_date, own_date
from chartadate.formats.xml.division_names import (
    CHARTER,
    aside_of,
    is_living,
    is_part,
    language_of,
    name_of,
    rendering_rank,
)
from chartadate.formats.xml.divisions import Divisions
from chartadate.formats.xml.exported_tei import read_exported
from chartadate.formats.xml.markup import (
    DIVISIONS,
    XML,
    Element,
    WithImages,
    find_all,
    local_name,
    stated,
    words,
    words_at,
)
from chartadate.formats.xml.tei_export import OURS
from chartadate.formats.xml.witnesses import is_called_forged, tradition_by, witnesses_in

# These are an edition's or a series' more often than a charter's.
_EDITIONS_NUMBER = re.compile(
    r"is[bs]n|doi|ur[iln]|handle|hdl|ark\b|https?:|10\.\d+/", re.IGNORECASE
)
_PLACE_IN_BOOK = re.compile(r"\b(?:ff?|fol|bl|pp?|s|nr?|no)\b\W*\d", re.IGNORECASE)
_DESCRIBED = {
    "title": ("teiHeader//titleStmt/title",),
    "summary": ("teiHeader//abstract", "teiHeader//msContents/summary"),
    "repository": ("teiHeader//msIdentifier/repository",),
    "shelfmark": ("teiHeader//msIdentifier/idno",),
    "licence": ("teiHeader//availability/licence",),
}


def read_tei(
    document: Element, name: str, divisions: Divisions, with_images: WithImages
) -> Iterator[Reading]:
    """`name` is the id of a document that states none."""
    if any(idno.get("type") == OURS for idno in find_all(document, "teiHeader//idno")):
        yield read_exported(document, with_images)
        return
    texts = find_all(document, "text") or find_all(document, "sourceDoc")
    if not texts and find_all(document, "TEI"):  # they have been read already
        return
    parts = [text for text in find_all(document, "text//group/text") if find_all(text, "body")] or [
        part for body in find_all(document, "text/body") for part in _charters_in(body)
    ]
    sources = [
        w for part in find_all(document, "teiHeader//sourceDesc") for w in witnesses_in(part)
    ]
    if len(parts) > 1:
        found = _several(document, _own_number(document) or name, parts, sources)
    else:
        only = [part for part in parts if local_name(part) == "text" or _is_named_charter(part)]
        found = iter([_single(document, name, next(iter(only or texts), None), sources)])
    targets = {
        f"#{holder.get(f'{XML}id')}": graphic.get("url", "")
        for graphic in find_all(document, "facsimile//graphic")
        for holder in (graphic, graphic.getparent())
    }
    for record, text, pictured in found:
        try:
            whole = record if text is None else _with_text(record, text, divisions)
            yield with_images(whole, _images(pictured, targets))
        except FormatError as doubt:
            yield Problem.of(record, str(doubt))


# A record without its text, the element that holds that, and the one that points to its images.
_Described = tuple[CharterRecord, Element | None, Element]


def _single(
    document: Element, name: str, text: Element | None, sources: list[Element]
) -> _Described:
    witnesses = sources + ([] if text is None else witnesses_in(text))
    date = document_date(document, text, witnesses)
    titles = find_all(document, "teiHeader//titleStmt/title") + find_all(
        document, "teiHeader//term"
    )
    forged = is_called_forged(document if text is None else text, titles)
    tradition = Tradition.FORGERY if forged else tradition_by(witnesses, date.years)
    record = _record(
        _own_number(document, copied=tradition == Tradition.COPY) or name,
        date,
        tradition,
        {field: words_at(document, *paths) for field, paths in _DESCRIBED.items()},
    )
    place = words_at(document, "teiHeader//creation/placeName", "teiHeader//origPlace")
    return replace(record, place=place, language=_language(document)), text, document


def _several(
    document: Element, source: str, parts: list[Element], sources: list[Element]
) -> Iterator[_Described]:
    """The header's date is the cartulary's, not that of the charters in it."""
    numbers, language = Counter(part.get("n") for part in parts), _language(document)
    # Where the header lists many manuscripts, it does not say which charter is from which.
    sources = sources if len(sources) == 1 else []
    for position, part in enumerate(parts, 1):
        number = part.get("n") if numbers[part.get("n")] == 1 else None
        date = own_date(part)
        tradition = tradition_by(witnesses_in(part) or sources, date.years)
        record = _record(
            f"{source}/{part.get(f'{XML}id') or number or position}",
            date,
            Tradition.FORGERY if is_called_forged(part) else tradition,
            {"title": words_at(part, "head", "front/head", "front/titlePart"), "source": source},
        )
        place = words_at(part, ".//docDate//placeName")
        yield replace(record, place=place, language=language), part, part


def _record(
    reference: str, date: MarkedDate, tradition: str, details: dict[str, str]
) -> CharterRecord:
    return CharterRecord(
        reference,
        date=date.wording,
        years=date.years,
        tradition=str(tradition),
        metadata=date.metadata | {name: value for name, value in details.items() if value},
        note=date.note,
    )


def _with_text(record: CharterRecord, element: Element, divisions: Divisions) -> CharterRecord:
    found = divisions.text_of(element, record.language)
    summary = words_at(element, "front/argument", "argument", "body/argument", "body/div/argument")
    details = ({"summary": summary} if summary else {}) | found.details | dict(record.metadata)
    return replace(record, text=found.text, language=found.language, metadata=details)


def _is_named_charter(division: Element) -> bool:
    return bool(CHARTER.fullmatch(name_of(division)))


def _charters_in(parent: Element) -> list[Element]:
    """The divisions that are named charters or have dates of their own, and their like."""
    divisions = [
        child
        for child in parent
        if local_name(child) in DIVISIONS and aside_of(name_of(child)) is None
    ]
    inner = {division: _charters_in(division) for division in divisions}
    single = [d for d in divisions if len(inner[d]) < 2 and not is_part(name_of(d))]
    dates = {division: own_date(division) for division in single}
    dated = {division for division in single if dates[division].years}
    looks = {(name_of(division), language_of(division)) for division in dated}
    # A text and its translation or second rendering share a date, and differ in name or language.
    if len(looks) == len(dated) > 1 and len({dates[division].years for division in dated}) == 1:
        dated = set()
    counts = Counter(map(name_of, dated))
    names = {name for name, count in counts.items() if count > 1 or rendering_rank(name) is None}
    charters = {
        division
        for division in single
        if _is_named_charter(division) or (len(dated) > 1 and name_of(division) in names)
    }
    return [
        charter
        for division in divisions
        for charter in (
            [division]
            if division in charters
            else inner[division] or [division] * (division in dated)
        )
    ]


def _own_number(document: Element, *, copied: bool = False) -> str:
    """A copy's shelfmark is that of a whole cartulary, unless it gives a leaf."""
    holders = find_all(document, "teiHeader//publicationStmt")
    holders += find_all(document, "teiHeader//msIdentifier")[:1]
    numbers = (
        number
        for holder in holders
        for idno in find_all(holder, "idno")
        if (number := stated(words(idno)))
        and not any(map(_EDITIONS_NUMBER.match, (idno.get("type", ""), number)))
        and not (copied and _is_whole_book(holder, number))
    )
    return document.get(f"{XML}id") or next(numbers, "")


def _is_whole_book(holder: Element, shelfmark: str) -> bool:
    return local_name(holder) == "msIdentifier" and not _PLACE_IN_BOOK.search(shelfmark)


def _language(document: Element) -> str:
    """Of those that the header names, the editor's own comes last."""
    for path in ("teiHeader//textLang", "teiHeader//langUsage/language"):
        codes = (e.get("mainLang") or e.get("ident") or words(e) for e in find_all(document, path))
        if named := sorted(filter(stated, codes), key=is_living):
            return str(named[0])
    return ""


def _images(part: Element, targets: dict[str, str]) -> list[tuple[str, str]]:
    """The facsimile's pictures, or else those that the page breaks point to."""
    surfaces = find_all(part, "facsimile/graphic") + [
        graphics[0]
        for surface in find_all(part, "facsimile//surface") + find_all(part, "sourceDoc//surface")
        if (graphics := find_all(surface, "graphic"))
    ]
    addresses = [graphic.get("url", "") for graphic in surfaces]
    if not addresses:
        pointers = (pb.get("facs", "") for pb in find_all(part, ".//pb"))
        addresses = [targets.get(pointer, pointer) for pointer in pointers]
    return [(address, "") for address in dict.fromkeys(addresses) if address[:1] not in ("", "#")]
