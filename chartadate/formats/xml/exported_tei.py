"""Reading back the TEI that `tei_export` has written, to the letter."""

from urllib.parse import unquote

from chartadate.dates.ranges import YearRange
from chartadate.formats.marked_dates import attribute_year
from chartadate.formats.records import CharterRecord
from chartadate.formats.xml.dates import element_date
from chartadate.formats.xml.markup import Element, WithImages, find_all, first, running_text, words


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


def read_exported(document: Element, with_images: WithImages) -> CharterRecord:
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
