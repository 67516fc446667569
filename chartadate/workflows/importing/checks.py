"""Checking one charter before it is saved: its id, date, text and images."""

import hashlib
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from chartadate.dates.spellings import DateError, parse_date
from chartadate.formats import limits, records
from chartadate.formats.decisions import CATALOGUES_OWN, DECISION_COLUMNS
from chartadate.formats.encodings import UNREADABLE, tidy
from chartadate.formats.records import CharterRecord, FormatError, ImageFile
from chartadate.formats.tables.catalogue import as_details
from chartadate.formats.traditions import tradition_of
from chartadate.sources.leaves import SidesRecord
from chartadate.store.collection import Collection
from chartadate.store.files import image_path, is_sound
from chartadate.store.importing import catalogue
from chartadate.store.importing.catalogue import CatalogueEntry, NamedImage, SavedImage
from chartadate.workflows.importing.peoples_work import with_decisions
from chartadate.workflows.importing.stored_images import file_key, named_pages, save_pages

FIELDS = ("date", "text", "language", "place", "hand", "group", "tradition")
GARBLED = f"Some letters are unreadable, and stand as {UNREADABLE}."
MENDED = "An image was damaged or missing in the collection, and this import mends it."
EXPORTED_IMAGE = re.compile(r"(?:^|/)([0-9a-f]{64})(?:\.\w+)?$")


@dataclass
class Checked:
    """A record made ready. It is left out if it has no entry, and then `faults` says why."""

    record: CharterRecord
    entry: CatalogueEntry | None = None
    flawed: bool = False  # in its date, decisions or images only
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    new_files: dict[str, list[SavedImage]] = field(default_factory=dict)
    beside: str = ""  # the hash of a lone side's other side


def tidy_reference(reference: str) -> str:
    return unicodedata.normalize("NFC", " ".join(reference.split()))


@dataclass(frozen=True)
class Checker:
    collection: Collection
    save: bool = True  # a preview saves no images
    keep_flawed: bool = False  # take what can be read of a charter with a bad date or image

    def check(self, record: CharterRecord) -> Checked:
        checked = Checked(record, notes=[record.note] if record.note else [])
        reference = tidy_reference(record.reference)
        fields = {
            name: value
            for name in FIELDS
            if (value := tidy(getattr(record, name))) or name in record.stated
        }
        if refusal := _refusal(reference, fields, record):
            checked.faults.append(refusal)
            return checked
        if UNREADABLE in "".join((reference, *fields.values(), *record.metadata.values())):
            checked.notes.append(GARBLED)
        metadata = {name: value and tidy(value) for name, value in record.metadata.items()}
        carried = DECISION_COLUMNS if record.exported else ()
        decided = {name: cell for name in carried if (cell := metadata.pop(name, ""))}
        if decided and not record.stated:  # TEI and plain text have no empty cells
            fields = {k: "" for k in ("date", "hand") if CATALOGUES_OWN[k] in decided} | fields
        metadata = as_details(metadata)
        if (wording := fields.get("tradition")) is not None:
            fields["tradition"] = str(tradition_of(wording))
            if " " in wording and wording not in record.metadata.values():
                metadata[records.TRADITION_AS_WRITTEN] = wording
        years = record.years
        try:
            years = years or (parse_date(fields["date"]) if fields.get("date") else None)
        except DateError as error:
            checked.faults.append(str(error))
            metadata[records.DATE_AS_WRITTEN] = fields.pop("date")
        pages = self._pages(checked, has_text=bool(fields.get("text")))
        if isinstance(record, SidesRecord) and record.beside:
            with suppress(FormatError):
                checked.beside = hashlib.sha256(self._read(record.beside)).hexdigest()
        origin = record.folder, record.web_images, record.exported
        entry = CatalogueEntry(reference, fields, years, pages, metadata, *origin)
        try:
            entry = with_decisions(entry, decided) if decided else entry
        except FormatError as error:
            checked.faults.append(str(error))
        checked.flawed = bool(checked.faults)
        if self.keep_flawed or not checked.flawed:
            checked.entry = entry
        return checked

    def _pages(self, checked: Checked, *, has_text: bool) -> list[NamedImage] | None:
        """The pages, or None to leave the charter's own alone."""
        pages: list[NamedImage] = []
        blanks, unread = [], 0
        for position, image in enumerate(checked.record.images, 1):
            name = _name(image, position)
            try:
                saved = self._save(image, checked)
            except FormatError as error:
                if isinstance(image, ImageFile) and not image.path and EXPORTED_IMAGE.search(name):
                    checked.notes.append("Its images are not here. A ZIP export brings them along.")
                    return None
                checked.faults.append(str(error).replace("The image", f"The image '{name}'", 1))
                unread += 1
                continue
            title = image.title if isinstance(image, ImageFile) else ""
            named = named_pages(title or name.rsplit("/", 1)[-1], saved)
            pages += named
            blanks += [page.name for page, one in zip(named, saved, strict=True) if one.blank]
        useless = len(blanks) == len(pages) and not has_text
        (checked.faults if useless else checked.notes).extend(
            f"The page '{name}' is blank." for name in blanks
        )
        # An empty cell removes no pages: volunteers' transcriptions would lose their source.
        return pages if pages and not unread else None

    def _save(self, image: Path | bytes | ImageFile, checked: Checked) -> list[SavedImage]:
        content = image if isinstance(image, bytes) else self._read(image)
        file_hash = file_key(content)
        known = self.collection.read(catalogue.images_of_file, file_hash)
        if known and all(is_sound(self.collection, page.image_hash, content) for page in known):
            return known
        if known and MENDED not in checked.notes:
            checked.notes.append(MENDED)
        checked.new_files[file_hash] = save_pages(self.collection, content, save=self.save)
        return checked.new_files[file_hash]

    def _read(self, image: Path | ImageFile) -> bytes:
        if isinstance(image, Path):
            image = ImageFile(image.name, image if image.is_file() else None)
        path = image.path or self._held_already(image.name)
        if path is None:
            raise FormatError(f"The image {image.fault}.")
        try:
            if path.stat().st_size > limits.IMAGE_BYTES:
                raise FormatError(f"The image is over {limits.megabytes(limits.IMAGE_BYTES)}.")
            return path.read_bytes()
        except OSError as error:
            raise FormatError(f"The image cannot be read: {error.strerror}.") from error

    def _held_already(self, name: str) -> Path | None:
        """Our exports name an image by its hash, so its own collection needs no file for it."""
        match = EXPORTED_IMAGE.search(name)
        path = image_path(self.collection, match[1]) if match else None
        return path if path and path.exists() else None


def _name(image: Path | bytes | ImageFile, position: int) -> str:
    return f"Page {position}" if isinstance(image, bytes) else image.name


def _refusal(reference: str, fields: dict[str, str], record: CharterRecord) -> str:
    if not reference:
        return "The id is empty."
    if len(reference) > limits.ID_CHARACTERS:
        return f"The id is longer than {limits.ID_CHARACTERS} characters."
    for name, value in (("id", reference), *fields.items(), *record.metadata.items()):
        if len(value) > limits.TEXT_CHARACTERS:
            return f"The {name} is longer than {limits.TEXT_CHARACTERS:,} characters."
        if "\0" in value:
            return f"The {name} holds zero bytes, so it is not text. Save the file as UTF-8."
    if len(record.images) + len(record.web_images) > limits.PAGES_OF_A_CHARTER:
        return f"The charter has more than {limits.PAGES_OF_A_CHARTER:,} pages."
    if record.images and record.web_images:
        return "The charter's pages must be all files or all web addresses."
    if not tradition_of(tradition := fields.get("tradition", "")):
        return f"The tradition '{tradition[:50]}' is not 'original', 'copy' or 'forgery'."
    return ""
