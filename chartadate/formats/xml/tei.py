"""TEI: a charter in each document, or in each text or division of a cartulary."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import unquote

from chartadate.dates.ranges import YearRange
from chartadate.formats.marked_dates import MarkedDate, attribute_year, marked_date
from chartadate.formats.records import CharterRecord
from chartadate.formats.xml.markup import Element, find_all, first, running_text, words, words_at
from chartadate.formats.xml.tei_export import OURS, XML

# Gives a record the images that (address or path, page's name) pairs point to.
WithImages = Callable[[CharterRecord, list[tuple[str, str]]], CharterRecord]

CHARTER_DIVISIONS = ("charter", "act", "acte", "deed", "document", "urkunde", "diploma")
HEADER_DATES = (
    "teiHeader//msDesc/history/origin//origDate",
    "teiHeader//msDesc/history/origin//date",
    "teiHeader/profileDesc/creation//date",
    "teiHeader/profileDesc/creation//origDate",
    "teiHeader//msDesc/head//origDate",
    "teiHeader//msDesc/msContents//docDate",
    "teiHeader//correspAction/date",
)
TEXT_DATES = (
    *(".//docDate//date", ".//docDate", ".//origDate"),
    *("head//date", "body/head//date", "body/div/head//date", ".//dateline//date"),
)
EDITIONS_NUMBERS = ("isbn", "issn")


def read_tei(document: Element, name: str, with_images: WithImages) -> Iterator[CharterRecord]:
    """`name` is the id of a document that states none."""
    if any(idno.get("type") == OURS for idno in find_all(document, "teiHeader//idno")):
        yield _read_ours(document, with_images)
        return
    reference = document.get(f"{XML}id") or _own_number(document) or name
    parts = [text for text in find_all(document, "text//group/text") if find_all(text, "body")] or [
        division
        for division in find_all(document, "text/body//div")
        if division.get("type", "").lower() in CHARTER_DIVISIONS
    ]
    if len(parts) > 1:
        # The header's date is the cartulary's, not that of the charters in it.
        for number, part in enumerate(parts, 1):
            own = part.get(f"{XML}id") or part.get("n") or number
            record = _record(f"{reference}/{own}", document, part, first(part, *TEXT_DATES))
            title = {"title": words_at(part, "head", "front/head"), "source": reference}
            metadata = {name: value for name, value in title.items() if value}
            record = replace(record, metadata={**record.metadata, **metadata})
            yield with_images(record, _images(document, part))
        return
    text = next(iter(parts or find_all(document, "text") or find_all(document, "sourceDoc")), None)
    date = first(parts[0], *TEXT_DATES) if parts else None
    if date is None:
        date = first(document, *HEADER_DATES, *(f"text/{path}" for path in TEXT_DATES))
    record = _record(reference, document, text, date)
    described = {
        "title": words_at(document, "teiHeader//titleStmt/title"),
        "summary": words_at(document, "teiHeader//abstract", "teiHeader//msContents/summary"),
        "repository": words_at(document, "teiHeader//msIdentifier/repository"),
        "shelfmark": words_at(document, "teiHeader//msIdentifier/idno"),
        "licence": words_at(document, "teiHeader//availability/licence"),
    }
    record = replace(
        record,
        place=words_at(document, "teiHeader//origPlace", "teiHeader//creation/placeName"),
        metadata={**record.metadata, **{name: value for name, value in described.items() if value}},
    )
    yield with_images(record, _images(document, document))


def _own_number(document: Element) -> str:
    numbers = (
        words(idno)
        for holder in ("publicationStmt", "msIdentifier")
        for idno in find_all(document, f"teiHeader//{holder}/idno")
        if not idno.get("type", "").lower().startswith(EDITIONS_NUMBERS)
    )
    return next(filter(None, numbers), "")


def element_date(element: Element | None) -> MarkedDate:
    if element is None or element.get("resp") == f"#{OURS}":  # an estimate is not a date
        return MarkedDate()

    def attribute(*names: str) -> str:
        values = (element.get(name + kind) for name in names for kind in ("", "-iso", "-custom"))
        return next(filter(None, values), "")

    return marked_date(
        words(element),
        point=attribute("when", "value"),
        first=attribute("notBefore", "from"),
        last=attribute("notAfter", "to"),
    )


def _record(
    reference: str, document: Element, text: Element | None, date: Element | None
) -> CharterRecord:
    dated = element_date(date)
    return CharterRecord(
        reference,
        date=dated.wording,
        years=dated.years,
        text=running_text(text),
        language=_language(document, text),
        metadata=dated.metadata,
    )


def _language(document: Element, text: Element | None) -> str:
    stated = first(document, "teiHeader//textLang", "teiHeader//langUsage/language")
    marked = [text, *find_all(text, "body")] if text is not None else []
    if own := next(filter(None, (element.get(f"{XML}lang") for element in marked)), ""):
        return str(own)
    return "" if stated is None else stated.get("mainLang") or stated.get("ident") or words(stated)


def _images(document: Element, part: Element) -> list[tuple[str, str]]:
    """The facsimile's pictures, or else those that the page breaks point to."""
    surfaces = find_all(part, "facsimile/graphic") + [
        graphics[0]
        for surface in find_all(part, "facsimile//surface") + find_all(part, "sourceDoc//surface")
        if (graphics := find_all(surface, "graphic"))
    ]
    addresses = [graphic.get("url", "") for graphic in surfaces]
    if not addresses and (pointers := [pb.get("facs", "") for pb in find_all(part, ".//pb")]):
        targets = {
            f"#{holder.get(f'{XML}id')}": graphic.get("url", "")
            for graphic in find_all(document, "facsimile//graphic")
            for holder in (graphic, graphic.getparent())
        }
        addresses = [targets.get(pointer, pointer) for pointer in pointers]
    return [(address, "") for address in dict.fromkeys(addresses) if address[:1] not in ("", "#")]


def _exact(element: Element | None) -> str:
    """Text as our export wrote it, with the characters that XML cannot hold."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        code = child.get("n", "") if child.tag != element.tag and len(child) == 0 else ""
        is_control = code.isdecimal() and len(code) < 6 and int(code) not in range(0xD800, 0xE000)
        is_glyph = str(child.tag).endswith("}g") and is_control
        parts += [chr(int(code)) if is_glyph else running_text(child), child.tail or ""]
    return "".join(parts)


def _read_ours(document: Element, with_images: WithImages) -> CharterRecord:
    def exact(path: str) -> str:
        return "\n".join(_exact(element) for element in find_all(document, path))

    lists = {
        note.get("type"): {
            _exact(label): _exact(label.getnext()) for label in find_all(note, "list/label")
        }
        for note in find_all(document, "teiHeader//notesStmt/note")
    }
    fields = lists.get("fields", {})
    dates = [date for date in find_all(document, "teiHeader//origDate") if not date.get("resp")]
    date = dates[0] if dates else None
    ends = [
        None if date is None else attribute_year(date.get(e, "")) for e in ("notBefore", "notAfter")
    ]
    dated = element_date(date)
    record = CharterRecord(
        exact("teiHeader//msIdentifier/idno"),
        date=_exact(date) if dated.wording == words(date) else dated.wording,
        years=dated.years or (YearRange.of(*ends) if ends[0] == ends[1] else None),
        text=exact("text/body/ab"),
        language=exact("teiHeader//textLang"),
        place=exact("teiHeader//origPlace"),
        hand=fields.get("hand", ""),
        group=fields.get("group", ""),
        tradition=fields.get("tradition", ""),
        metadata=lists.get("metadata", {}),
        exported=True,
    )
    graphics = find_all(document, "facsimile/graphic")
    pages = [(unquote(g.get("url", "")), _exact(first(g, "desc/name"))) for g in graphics]
    return with_images(record, pages)
