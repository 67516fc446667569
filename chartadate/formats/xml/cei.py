"""The Charters Encoding Initiative's XML, as Monasterium gives it."""

from urllib.parse import unquote

from chartadate.formats.records import CharterRecord
from chartadate.formats.traditions import Tradition, tradition_of
from chartadate.formats.xml.dates import element_date
from chartadate.formats.xml.division_names import Aside, language_of
from chartadate.formats.xml.markup import (
    Element,
    WithImages,
    find_all,
    first,
    running_text,
    words,
    words_at,
)
from chartadate.formats.xml.witnesses import tradition_by


def is_charter(element: Element) -> bool:
    return any(find_all(element, path) for path in ("body/chDesc", "body/tenor", "tenor"))


def read_cei(text: Element, name: str, with_images: WithImages) -> CharterRecord:
    dated = element_date(first(text, ".//chDesc/issued//dateRange", ".//chDesc/issued//date"))
    form = words_at(text, ".//witnessOrig/traditioForm")
    graphics = find_all(text, ".//witnessOrig//graphic")
    pages = [(url, "") for graphic in graphics if (url := graphic.get("url"))]
    tradition = form if tradition_of(form) else ""
    others = [witness for witness in find_all(text, ".//witListPar/witness") if words(witness)]
    if others and not (pages or words_at(text, ".//witnessOrig")):
        # They are listed beside the original's place, so they are copies unless said not to be.
        tradition = str(tradition_by(others, dated.years) or Tradition.COPY)
    described = {
        "summary": words_at(text, ".//chDesc/abstract"),
        "archive": words_at(text, ".//witnessOrig/archIdentifier"),
        "issuer": words_at(text, ".//chDesc//issuer"),
        "form": form,
        str(Aside.BACK): words_at(text, ".//witnessOrig//rubrum"),
    }
    tenors = find_all(text, "body/tenor") or find_all(text, "tenor")
    record = CharterRecord(
        _reference(text) or name,
        date=dated.wording,
        years=dated.years,
        text="\n".join(filter(None, map(running_text, tenors))),
        language=words_at(text, ".//chDesc/lang_MOM") or "".join(map(language_of, tenors[:1])),
        place=words_at(text, ".//chDesc/issued/placeName"),
        tradition=tradition,
        metadata={name: value for name, value in described.items() if value} | dated.metadata,
        note=dated.note,
    )
    return with_images(record, pages)


def _reference(text: Element) -> str:
    """Archive, fonds and number where Monasterium gives them, since numbers recur."""
    content = text.getparent()
    if content is not None and content.getparent() is not None:
        for tag in (words_at(content.getparent(), "id"), content.get("src", "")):
            if "/charter/" in tag:
                return unquote(tag.partition("/charter/")[2])
    idno = first(text, "body/idno")
    return "" if idno is None else words_at(text, "body/idno") or idno.get("id", "")
