"""The METS file with which Transkribus and eScriptorium list an exported document's pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from chartadate.formats import limits

ADDRESS = "{http://www.w3.org/1999/xlink}href"


@dataclass(frozen=True)
class Mets:
    files: Sequence[str] = ()
    transkribus_id: str = ""


def read_mets(path: Path) -> Mets:
    """A damaged one lists nothing, since the pages are sound without it."""
    limits.check_size(path, limits.DOCUMENT_BYTES)
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except etree.XMLSyntaxError:
        return Mets()
    addresses = [file.get(ADDRESS, "").replace("\\", "/") for file in root.iter("{*}FLocat")]
    files = [*addresses, *map(unquote, addresses)]
    return Mets(files, root.findtext(".//{*}trpDocMetadata/{*}docId", "").strip())
