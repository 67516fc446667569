"""Reading whatever an archivist brings: a file, a folder, a ZIP or an address."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from chartadate.dates.spellings import DateError
from chartadate.formats import iiif, limits, pages, plain_text, records
from chartadate.formats.encodings import WESTERN, Decoder, EncodingDoubtError, parse_json, read_json
from chartadate.formats.iiif.labels import Labels
from chartadate.formats.iiif.values import starts_as_json_object
from chartadate.formats.records import CharterRecord, FormatError, OtherFileError, Problem, Reading
from chartadate.formats.tables import sdhk
from chartadate.formats.tables.catalogue import Catalogue
from chartadate.formats.tables.columns import is_known
from chartadate.formats.tables.sheets import WORKBOOK_ENDINGS, open_sheet
from chartadate.formats.xml.divisions import Divisions
from chartadate.progress import Progress, stage
from chartadate.sources import zips
from chartadate.sources.finder import Finder
from chartadate.sources.folders import Place, head_of, holds_iiif, is_loose, read_folder
from chartadate.sources.xml_files import XmlFile

if TYPE_CHECKING:
    from chartadate.sources.downloads import Downloader

TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".json", *WORKBOOK_ENDINGS)
DOCUMENT_ENDINGS = (".xml", ".tei", ".cei")
ENDING_OF_START = {b"{": ".json", b"[": ".json", b"<?xml": ".xml", b"PK": ".zip", b"%PDF": ".pdf"}
ENDING_OF_START |= {b"\xff\xd8": ".jpg", b"\x89PNG": ".png", b"<TEI": ".xml"}
UNKNOWN = (
    "Files of this kind cannot be imported. Bring a table (CSV, TSV, XLSX, XLS, ODS), images, "
    "PDF, text, XML, a IIIF manifest or a ZIP of these."
)
NOT_UNICODE = (
    "The file is not in UTF-8, so it was read as Windows-1252 (Western European). If accented "
    "letters look wrong, choose another encoding: on the Import page, or with --encoding NAME."
)


@dataclass
class SourceReader:
    """Reads sources into charters. Use it in a `with` block, which keeps unpacked files alive."""

    scratch: Path
    columns: Mapping[str, str] = field(default_factory=dict)  # the user's choice for each field
    public_only: bool = True
    decoder: Decoder = field(default_factory=Decoder)
    divisions: Divisions = field(default_factory=Divisions)
    # The columns of the first table that was met, and the fields that they were taken for.
    # Without a table, the labels of the manifests.
    table: tuple[list[str], dict[str, str]] | None = None
    _id_owners: dict[str, str] = field(default_factory=dict)
    _stack: ExitStack = field(default_factory=ExitStack)

    def __enter__(self) -> "SourceReader":
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def read(self, source: str, progress: Progress) -> Iterator[Reading]:
        """Anything that a command may name, files of this computer included."""
        if records.is_address(source) or source.lower() == sdhk.SOURCE:
            return self.read_address(source, progress)
        return _reporting(source, self._local(Path(os.path.abspath(source)), source, progress))  # noqa: PTH100

    def read_address(self, address: str, progress: Progress) -> Iterator[Reading]:
        return _reporting(address, self._address(address, progress))

    def read_upload(self, folder: Path, progress: Progress) -> Iterator[Reading]:
        """Files from a browser, which may refer to each other and to nothing else."""
        # They have no folder's name to tell one 001.jpg from another, so their content does.
        digest = hashlib.sha256()
        for path in sorted(folder.iterdir()):
            digest.update(f"{path.name} {path.stat().st_size}".encode())
        place = Place(folder, "", f"upload-{digest.hexdigest()[:6]}", Finder(folder), nameless=True)
        return _reporting("", self._folder(place.unwrapped(), progress))

    @cached_property
    def _downloader(self) -> "Downloader":
        from chartadate.sources.downloads import Downloader

        return self._stack.enter_context(closing(Downloader(public_only=self.public_only)))

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.columns)

    def _temporary_folder(self) -> Path:
        self.scratch.mkdir(parents=True, exist_ok=True)
        return Path(self._stack.enter_context(TemporaryDirectory(dir=self.scratch)))

    def _local(self, path: Path, label: str, progress: Progress) -> Iterator[Reading]:
        if path.is_dir():
            yield from self._folder(Place(path, label, path.name, Finder()), progress)
        elif path.is_file():
            place = Place(path.parent, str(Path(label).parent), path.parent.name, Finder())
            yield from self._single_file(path, place, progress)
        else:
            raise FormatError("There is no such file or folder.")

    def _single_file(self, path: Path, place: Place, progress: Progress) -> Iterator[Reading]:
        path = place.finder.find(path.parent, path.name) or path  # as it is spelled on disk
        if is_loose(path, self.decoder) and not holds_iiif(path):
            text = place.finder.find(path.parent, f"{path.stem}.txt")
            return read_folder(place, {path, text or path}, self._file, self.decoder, progress)
        return self._file(path, place, progress)

    def _folder(self, place: Place, progress: Progress) -> Iterator[Reading]:
        def read_file(path: Path, place: Place, progress: Progress) -> Iterator[Reading]:
            return _reporting(
                place.label_of(path), self._file(path, place, progress), among_others=True
            )

        yield from read_folder(place, place.files(), read_file, self.decoder, progress)

    def _file(self, path: Path, place: Place, progress: Progress) -> Iterator[Reading]:
        label, ending = place.label_of(path), path.suffix.lower()
        step = f"Reading {path.name}"
        if ending == ".zip":
            yield from self._zip(path, place, progress)
        elif holds_iiif(path):
            yield from self._iiif(path, label, progress)
        elif ending in DOCUMENT_ENDINGS:
            file = XmlFile(path, place, self.divisions, self._id_owners)
            yield from file.readings(lambda share: progress(share, step))
        elif ending == ".txt" and plain_text.has_headings(path, self.decoder):
            yield from plain_text.read_texts(path, label, self.decoder)
        elif ending in TABLE_ENDINGS:
            yield from self._table(path, label, place.finder, progress)
        elif ending == ".numbers":
            raise FormatError("Save this spreadsheet as XLSX or CSV, and import that.")
        else:
            raise OtherFileError(UNKNOWN)

    def _table(
        self,
        path: Path,
        label: str,
        finder: Finder,
        progress: Progress,
        *,
        photographs: bool = False,
    ) -> Iterator[Reading]:
        chosen = {name.lower() for name in self.columns.values()}
        sheet_in = partial(open_sheet, path, lambda name: is_known(name) or name.lower() in chosen)
        try:
            sheet = sheet_in(self.decoder)
        except EncodingDoubtError:
            # The register is known to be Western, whatever its stray bytes suggest.
            if not sdhk.is_register((sheet := sheet_in(Decoder(WESTERN))).columns):
                raise
        is_register = sdhk.is_register(sheet.columns)
        columns = {**(sdhk.COLUMNS if is_register else {}), **self.columns}
        catalogue = Catalogue(sheet, label, partial(finder.image, path.parent), columns)
        if self.table is None or self.table is self._labels.table:
            self.table = sheet.columns, catalogue.fields
        if photographs and not is_register:
            raise FormatError("This is not the SDHK register: its columns are different.")
        if sheet.encoding == WESTERN and not (self.decoder.named or is_register):
            yield Problem(label, None, "", NOT_UNICODE, left_out=False)
        for reading in catalogue.readings():
            progress(min(catalogue.characters_read / sheet.size, 0.99), f"Reading {path.name}")
            if is_register and isinstance(reading, CharterRecord):
                reading = sdhk.adapt(reading, photographs=photographs)
            yield reading

    def _zip(self, path: Path, place: Place, progress: Progress) -> Iterator[Reading]:
        if place.in_zip:
            raise FormatError("A ZIP inside a ZIP is not opened. Import it by itself.")
        root, label = self._temporary_folder(), place.label_of(path)
        step = f"Unpacking {path.name}"
        yield from zips.unpack(path, label, root, lambda share: progress(share / 5, step))
        inner = Place(root, label, path.stem, Finder(root), in_zip=True)
        yield from self._folder(inner.unwrapped(), stage(progress, 0.2, 1))

    def _iiif(self, path: Path, label: str, progress: Progress) -> Iterator[Reading]:
        document = read_json(path, limits.MANIFEST_BYTES)
        if not iiif.is_iiif(document):
            raise OtherFileError("This JSON is not a IIIF manifest or collection.")

        def fetch(address: str) -> Any:
            return parse_json(self._downloader.read(address, limits.MANIFEST_BYTES))

        self.table = self.table or self._labels.table
        return iiif.read_iiif(
            document, label, self._labels, fetch, lambda s: progress(s, "Reading manifests")
        )

    def _address(self, source: str, progress: Progress) -> Iterator[Reading]:
        is_register = source.lower() == sdhk.SOURCE
        address = sdhk.register_address() if is_register else source
        folder = self._temporary_folder()
        path = folder / "download"
        with path.open("wb") as file:
            self._downloader.save(
                address,
                file,
                limits.CATALOGUE_BYTES,
                on_bytes=lambda count: progress(0, f"Downloading: {limits.megabytes(count)}"),
            )
        name = Path(unquote(address.split("?")[0]).replace("\\", "/").replace("\0", "")).name[-100:]
        ending = Path(name).suffix.lower()
        if ending not in (*TABLE_ENDINGS, *DOCUMENT_ENDINGS, *pages.ENDINGS, ".zip"):
            ending = _ending_by_content(path)
        if is_register:
            path = path.rename(folder / "sdhk.csv")
            yield from self._table(path, "SDHK", Finder(folder), progress, photographs=True)
        elif starts_as_json_object(head_of(path)):
            yield from self._iiif(path, address, progress)
        elif ending:
            path = path.rename(folder / f"{Path(name).stem}{ending}")
            home = address.rpartition("/")[0]
            place = Place(folder, home, home.partition("//")[2], Finder(folder))
            yield from self._single_file(path, place, progress)
        else:
            raise FormatError(
                "This address gives a web page, or something else that cannot be imported. "
                "Look there for a link called IIIF or manifest, and use that address."
            )


def _ending_by_content(path: Path) -> str:
    head = head_of(path).lstrip(b"\xef\xbb\xbf \t\r\n")
    return next((ending for start, ending in ENDING_OF_START.items() if head.startswith(start)), "")


def _reporting(
    label: str, readings: Iterator[Reading], *, among_others: bool = False
) -> Iterator[Reading]:
    """Turn a file's failure into a problem, so that the other files are still read."""
    try:
        yield from readings
    except OtherFileError as error:
        yield Problem(label, None, "", str(error), left_out=not among_others)
    except (FormatError, DateError) as error:
        yield Problem(label, None, "", str(error))
    except (PermissionError, FileNotFoundError) as error:
        yield Problem(label, None, "", f"It cannot be read: {error.strerror}.")
