"""The Charters Encoding Initiative's XML, as Monasterium gives it."""

from urllib.parse import unquote

from chartadate.formats.records import CharterRecord
from chartadate.formats.traditions import tradition_of
from chartadate.formats.xml.markup import Element, find_all, first, running_text, words_at
from chartadate.formats.xml.tei import WithImages, element_date


def is_charter(text: Element) -> bool:
    return bool(find_all(text, "body/chDesc") or find_all(text, "body/tenor"))


def read_cei(text: Element, name: str, with_images: WithImages) -> CharterRecord:
    dated = element_date(first(text, "body/chDesc/issued//dateRange", "body/chDesc/issued//date"))
    form = words_at(text, "body/chDesc/witnessOrig/traditioForm")
    described = {
        "summary": words_at(text, "body/chDesc/abstract"),
        "archive": words_at(text, "body/chDesc/witnessOrig/archIdentifier"),
        "issuer": words_at(text, "body/chDesc//issuer"),
        "form": form,
    }
    record = CharterRecord(
        _reference(text) or name,
        date=dated.wording,
        years=dated.years,
        text="\n".join(running_text(tenor) for tenor in find_all(text, "body/tenor")),
        language=words_at(text, "body/chDesc/lang_MOM"),
        place=words_at(text, "body/chDesc/issued/placeName"),
        tradition=form if tradition_of(form) else "",
        metadata={name: value for name, value in described.items() if value} | dated.metadata,
    )
    graphics = find_all(text, "body/chDesc/witnessOrig//graphic")
    return with_images(record, [(url, "") for graphic in graphics if (url := graphic.get("url"))])


def _reference(text: Element) -> str:
    """Archive, fonds and number where Monasterium gives them, since numbers recur."""
    content = text.getparent()
    if content is not None and content.getparent() is not None:
        for tag in (words_at(content.getparent(), "id"), content.get("src", "")):
            if "/charter/" in tag:
                return unquote(tag.partition("/charter/")[2])
    idno = first(text, "body/idno")
    return "" if idno is None else words_at(text, "body/idno") or idno.get("id", "")
