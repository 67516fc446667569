"""XML files: tell their kind and read their charters, one document in memory at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from lxml import etree

from chartadate.formats import limits, records
from chartadate.formats.limits import check_size
from chartadate.formats.records import CharterRecord, FormatError, OtherFileError, Problem, Reading
from chartadate.formats.xml.cei import is_charter, read_cei
from chartadate.formats.xml.divisions import Divisions
from chartadate.formats.xml.markup import Element, local_name
from chartadate.formats.xml.page_and_alto import read_alto, read_page
from chartadate.formats.xml.tei import read_tei
from chartadate.sources.folders import Place
from chartadate.sources.transcribed_pages import file_name, page_record

# They are reported once all has been read, and harm no text.
_ID_FAULTS = ("DTD_ID_REDEFINED", "DTD_XMLID_VALUE")


class XmlFile:
    def __init__(
        self, path: Path, place: Place, divisions: Divisions, owners: dict[str, str]
    ) -> None:
        """`owners` has the name of the file that first gave each id, in this import."""
        self.path, self.place, self.divisions, self.owners = path, place, divisions, owners
        self.label, self.finder = place.label_of(path), place.finder

    def readings(self, on_share: Callable[[float], None]) -> Iterator[Reading]:
        check_size(self.path, limits.DOCUMENT_BYTES)
        size, count = self.path.stat().st_size, 0
        with self.path.open("rb") as file:
            for element in _documents(file):
                on_share(file.tell() / size)
                name = f"{self.path.stem}/{count + 1}" if count else self.path.stem
                # A CEI file's root counts only if none of its texts was a charter.
                found = (
                    [] if count and local_name(element) == "cei" else self._records(element, name)
                )
                count += len(found)
                yield from (replace(record, file=self.label) for record in found)
                if found:
                    element.clear()
        if not count:
            raise OtherFileError("This XML holds no charter in TEI, CEI, PAGE or ALTO.")

    def _records(self, element: Element, name: str) -> list[Reading]:
        match local_name(element):
            case "PcGts":
                return [page_record(read_page(element), self.path, self.place)]
            case "alto":
                return [page_record(read_alto(element), self.path, self.place)]
            case "text" | "cei":
                if not is_charter(element):
                    return []
                return [self._own(read_cei(element, name, self._with_images), name)]
        found = list(read_tei(element, name, self.divisions, self._with_images))
        return found if len(found) != 1 else [self._own(found[0], name)]

    def _own(self, reading: Reading, name: str) -> Reading:
        """A number that another file has too is an edition's or a book's, and no id."""
        if isinstance(reading, Problem) or reading.exported:
            return reading
        owner = self.owners.setdefault(reading.reference, self.path.stem)
        return reading if owner == self.path.stem else replace(reading, reference=name)

    def _with_images(self, record: CharterRecord, pages: list[tuple[str, str]]) -> CharterRecord:
        """Editions often travel without their images, so a missing one is only noted."""
        files = [
            replace(self.finder.image(self.path.parent, file_name(where)), title=title)
            for where, title in pages
        ]
        if all(file.path or file.title for file in files):
            return replace(record, images=tuple(files))
        if all(records.is_address(where) for where, _ in pages):
            return replace(record, web_images=tuple(records.WebImage(where) for where, _ in pages))
        missing = ", ".join(f"'{file.name}'" for file in files if not file.path)
        found = tuple(file for file in files if file.path)
        note = f"{record.note} These images were not found: {missing}.".lstrip()
        return replace(record, images=found, note=note)


def _documents(file: IO[bytes]) -> Iterator[Element]:
    """Each element that may be a charter, once it has been read to its end."""
    # libxml2 refuses deep nesting and entities that multiply. Nothing outside is loaded.
    # Not collect_ids=False, with which libxml2 loads an outside DTD.
    elements = etree.iterparse(
        file,
        tag=("{*}TEI", "{*}TEI.2", "{*}text", "{*}cei", "{*}PcGts", "{*}alto"),
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for _, element in elements:
            # With an outside DTD, libxml2 would drop an unknown entity and only warn.
            for warning in elements.error_log:
                if warning.type_name == "WAR_UNDECLARED_ENTITY":
                    raise FormatError(_explain(f"{warning.message}, line {warning.line}"))
            yield element
    except etree.XMLSyntaxError as error:
        logged = elements.error_log.filter_from_errors()
        faults = [f"{e.message}, line {e.line}" for e in logged if e.type_name not in _ID_FAULTS]
        if faults or not logged:
            raise FormatError(_explain(next(iter(faults), str(error.msg)))) from error


def _explain(message: str) -> str:
    if "depth" in message.lower():
        return "The XML is nested more than 256 deep."
    if "amplification" in message or "entity loop" in message.lower():
        return "The XML's entities expand beyond all proportion."
    if "Entity" in message and "not defined" in message:
        return f"{message}. Entities from other files are never loaded."
    return f"The XML is not well-formed: {message}."
