"""Charters as a TEI corpus, with their dates, estimates and contributors."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lxml import etree
from lxml.builder import ElementMaker

from chartadate.dates.ranges import YearRange
from chartadate.formats.records import CONTRIBUTORS, CharterRecord
from chartadate.formats.xml.markup import XML

NAMESPACE = "http://www.tei-c.org/ns/1.0"
OURS = "chartadate"
# XML cannot hold these, so each becomes <g n="its number"/>.
NOT_XML = re.compile("([\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff])")

E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def write_tei(charters: Iterable[CharterRecord], path: Path, method: str) -> None:
    """`method` says in words how the estimates were made; it is empty if there are none."""
    application = E.application(E.label(OURS), ident=OURS, version="1")
    application.set(f"{XML}id", OURS)
    header = E.teiHeader(
        E.fileDesc(
            E.titleStmt(E.title("Charters")),
            E.publicationStmt(E.p("Exported from chartadate.")),
            E.sourceDesc(E.p("Each charter has its own description.")),
        ),
        E.encodingDesc(E.appInfo(application), *([E.p(method)] if method else [])),
    )
    with path.open("wb") as stream, etree.xmlfile(stream, encoding="utf-8") as file:
        file.write_declaration()
        with file.element(f"{{{NAMESPACE}}}teiCorpus", nsmap={None: NAMESPACE}):
            file.write("\n", header, "\n")
            for charter in charters:
                file.write(_document(charter), "\n")


def _text(text: str) -> list[Any]:
    parts = NOT_XML.split(text)
    return [E.g(n=str(ord(part))) if odd % 2 else part for odd, part in enumerate(parts)]


def _limits(years: YearRange) -> dict[str, str]:
    ends = {"notBefore": years.low, "notAfter": years.high}
    return {name: f"{year:04}" for name, year in ends.items() if year is not None}


def _origin(charter: CharterRecord) -> Any:
    origin = E.origin()
    if charter.date:
        origin.append(
            E.origDate(*_text(charter.date), _limits(charter.years) if charter.years else {})
        )
    if (estimate := charter.estimate) and estimate.interval:
        said = estimate if estimate.too_uncertain else f"Estimated at {estimate.year}"
        origin.append(
            E.origDate(
                f"{said}; {estimate.likely} with a probability of 90%",
                _limits(estimate.interval),
                type="estimate",
                evidence="conjecture",
                resp=f"#{OURS}",
            )
        )
    origin.append(E.origPlace(*_text(charter.place)))
    return origin


def _list(kind: str, values: Mapping[str, str]) -> Any:
    pairs = [(E.label(*_text(name)), E.item(*_text(value))) for name, value in values.items()]
    return E.note(E.list(*(part for pair in pairs for part in pair), type="gloss"), type=kind)


def _document(charter: CharterRecord) -> Any:
    names = filter(None, charter.metadata.get(CONTRIBUTORS, "").split("; "))
    credit = [E.respStmt(E.resp("Transcription"), E.name(*_text(name))) for name in names]
    fields = {"hand": charter.hand, "group": charter.group, "tradition": charter.tradition}
    notes = [
        _list("fields", fields),
        *([_list("metadata", charter.metadata)] if charter.metadata else []),
    ]
    header = E.teiHeader(
        E.fileDesc(
            E.titleStmt(E.title(*_text(charter.reference)), *credit),
            E.publicationStmt(E.p("See the header of the corpus.")),
            E.notesStmt(*notes),
            E.sourceDesc(
                E.msDesc(
                    E.msIdentifier(
                        # TEI does not let a number stand without its repository.
                        E.repository(NOT_XML.sub("", charter.metadata.get("repository", ""))),
                        E.idno(*_text(charter.reference), type=OURS),
                    ),
                    E.msContents(E.textLang(*_text(charter.language))),
                    E.history(_origin(charter)),
                )
            ),
        )
    )
    graphics = [
        E.graphic(E.desc(E.name(*_text(name))), url=quote(path)) for path, name in charter.pages
    ]
    body = E.body(E.ab(*_text(charter.text), {f"{XML}space": "preserve"}))
    return E.TEI(header, *([E.facsimile(*graphics)] if graphics else []), E.text(body))
