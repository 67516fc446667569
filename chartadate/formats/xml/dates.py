"""The date of a charter in TEI or CEI, as against those of its copies and those that it quotes."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from chartadate.formats.marked_dates import MarkedDate, leading_date, marked_date
from chartadate.formats.xml.division_names import Aside, aside_of, name_of
from chartadate.formats.xml.markup import DIVISIONS, Element, find_all, local_name, stated, words
from chartadate.formats.xml.tei_export import OURS

_OF_THE_TEXT = (
    *("teiHeader/profileDesc/creation//date", "teiHeader/profileDesc/creation//origDate"),
    *("teiHeader//msDesc/msContents//docDate", "teiHeader//correspAction/date"),
)
_OF_A_MANUSCRIPT = (".//history/origin//origDate", ".//history/origin//date", ".//origDate")
_ELSEWHERE = {
    "note",
    "witness",
    "listWit",
    "bibl",
    "msDesc",
    "app",
    "back",
    "quote",
    "floatingText",
}
_HEADINGS = ("head", "titlePart", "argument", "opener")
# A date this vague is a manuscript's, judged by its script.
_BY_SCRIPT = 20
_LAST_YEAR = 1700


def element_date(element: Element | None) -> MarkedDate:
    if element is None or element.get("resp") == f"#{OURS}":  # an estimate is not a date
        return MarkedDate()
    inner = [child for child in find_all(element, ".//date") if _is_own(child, element)]
    marks = {**(inner[0].attrib if inner else {}), **element.attrib}
    return marked_date(stated(words(element)), marks)


def manuscript_date(witness: Element) -> MarkedDate:
    found = (date for path in _OF_A_MANUSCRIPT for date in find_all(witness, path))
    return _first(element_date(date) for date in found)


def document_date(document: Element, text: Element | None, witnesses: list[Element]) -> MarkedDate:
    """That of a document which is one charter."""
    in_header = (element_date(date) for path in _OF_THE_TEXT for date in find_all(document, path))
    if date := _first(chain(_stated_dates(text), in_header)):
        return date
    # A copy's description may date the original that it was made from.
    of_exemplars = (date for w in witnesses for date in find_all(w, ".//filiation//origDate"))
    of_manuscript = _first(map(element_date, of_exemplars)) or _first(
        map(manuscript_date, witnesses)
    )
    years = of_manuscript.years
    if years and years.closed and years.ends[1] - years.ends[0] < _BY_SCRIPT:
        return of_manuscript
    titles = find_all(document, "teiHeader/fileDesc/titleStmt/title")
    in_titles = (date for title in titles for date in _dates_in_heading(title))
    hinted = _first(chain(_hinted_dates(text), in_titles, [of_manuscript]))
    return hinted or _first(_origin_dates(text))


def own_date(charter: Element) -> MarkedDate:
    """That of a text or a division among others."""
    return _first(_stated_dates(charter)) or _first(
        chain(_hinted_dates(charter), _origin_dates(charter))
    )


def _first(dates: Iterable[MarkedDate]) -> MarkedDate:
    """The first that can be read, else the first that says anything."""
    unread = MarkedDate()
    for date in dates:
        if date.years:
            return date
        unread = unread or date
    return unread


def _stated_dates(charter: Element | None) -> Iterator[MarkedDate]:
    return map(element_date, _own(charter, "docDate")[:1])


def _origin_dates(charter: Element | None) -> Iterator[MarkedDate]:
    return map(element_date, _own(charter, "origDate")[:1])


def _hinted_dates(charter: Element | None) -> Iterator[MarkedDate]:
    for heading in _own(charter, *_HEADINGS):
        yield from _dates_in_heading(heading)
    # A charter's own dating clause follows those that it quotes.
    for closing in reversed(_own(charter, "dateline", "closer")):
        dates = (element_date(date) for date in find_all(closing, ".//date"))
        yield from (date for date in dates if date.years)


def _dates_in_heading(heading: Element) -> Iterator[MarkedDate]:
    dates = [date for date in find_all(heading, ".//date") if _is_own(date, heading)]
    # A summary names many dates, and only one that opens it is the charter's.
    if local_name(heading) in ("head", "titlePart", "title") or (
        dates and words(heading).lstrip("([").startswith(words(dates[0]))
    ):
        found = [element_date(date) for date in dates[:1]]
        wording = words(heading)[:300]
        for start in [wording, *re.findall(r"\(([^()]+)\)\.?$", wording)]:
            if _is_more_than_a_number(date := leading_date(start)):
                found.append(date)
        yield from (date for date in found if date.years and (date.years.low or 0) < _LAST_YEAR)


def _is_more_than_a_number(date: MarkedDate) -> bool:
    """Than an act's number, or the years that a whole edition covers."""
    years, wording = date.years, date.wording
    is_narrow = years and years.closed and years.ends[1] - years.ends[0] <= _BY_SCRIPT
    return bool(
        is_narrow and re.search(r"\d{3}", wording) and re.search(r"[^\W\d]|\d\D+\d", wording)
    )


def _own(charter: Element | None, *names: str) -> list[Element]:
    found = [] if charter is None else charter.iter(*(f"{{*}}{name}" for name in names))
    return [element for element in found if _is_own(element, charter)]


def _is_own(element: Element, charter: Element) -> bool:
    for around in element.iterancestors():
        if around is charter:
            break
        tag = local_name(around)
        aside = aside_of(name_of(around)) if tag in DIVISIONS or tag == "p" else None
        if tag in _ELSEWHERE or aside not in (None, Aside.SUMMARY):
            return False
    return True
