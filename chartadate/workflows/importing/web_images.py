"""Fetching the photographs that imports have listed. It can stop at any moment and go on later."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from chartadate.access.roles import Actor, Role
from chartadate.formats import limits
from chartadate.formats.encodings import parse_json
from chartadate.formats.iiif.canvases import as_canvas_image, manifest_pages
from chartadate.formats.iiif.image_service import is_image_information, service_at
from chartadate.formats.iiif.values import starts_as_json_object
from chartadate.formats.images import ImageError
from chartadate.formats.records import CanvasImage, FormatError, Problem, WebImage
from chartadate.progress import Progress, silent
from chartadate.sources.downloads import Downloader, FetchError, GivenUpError
from chartadate.sources.web_pictures import Picture, WebPictures, finished
from chartadate.store.collection import Collection
from chartadate.store.files import is_sound
from chartadate.store.importing import catalogue, web_images
from chartadate.store.importing.catalogue import NamedImage, SavedImage
from chartadate.store.importing.web_images import Wanted
from chartadate.workflows.importing.report import ImportReport
from chartadate.workflows.importing.stored_images import named_pages, save_pages
from chartadate.workflows.permissions import reading_as, writing_as

NO_PHOTOGRAPH = (404, 500)  # SDHK says 500


def fetch_photographs(
    collection: Collection, actor: Actor, progress: Progress = silent, since: float = 0
) -> ImportReport:
    """Those listed since a time. The report counts as updated the charters that got pages."""
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        total = web_images.counts(db, since)["wanted"]
    report, last, done = ImportReport(), 0, 0
    given_up: set[str] = set()

    def on_page(share: float) -> None:
        count = max(total, done + 1)
        progress((done + share) / count, f"Fetching photographs: charter {done + 1:,} of {count:,}")

    with ExitStack() as stack:
        sources = {
            public_only: WebPictures(
                stack.enter_context(closing(Downloader(public_only=public_only)))
            )
            for public_only in (True, False)
        }
        while True:
            wanted = collection.read(web_images.next_wanted, last, since)
            if wanted is None:
                return report
            fetch = _Fetch(collection, actor, wanted, sources[wanted.public_only], report)
            try:
                fetch.run(on_page)
            except GivenUpError as error:
                if str(error) not in given_up:  # its charters stay on the list
                    given_up.add(str(error))
                    report.add(Problem("", None, "", str(error), left_out=not wanted.has_text))
            last, done = wanted.charter_id, done + 1


@dataclass
class _Fetch:
    """One charter's pages."""

    collection: Collection
    actor: Actor
    wanted: Wanted
    pictures: WebPictures
    report: ImportReport
    _pages: list[NamedImage] = field(default_factory=list)
    _faults: list[str] = field(default_factory=list)
    _arrived: dict[str, list[SavedImage]] = field(default_factory=dict)

    def run(self, on_page: Callable[[float], None]) -> None:
        self._arrived = self.collection.read(web_images.downloaded, self.wanted.charter_id)
        self._take_all(self.wanted.images, on_page, in_manifest=False)
        self._settle(self._pages, self._faults)

    def _take_all(
        self, images: list[WebImage], on_share: Callable[[float], None], *, in_manifest: bool
    ) -> None:
        def on_part(done: int, share: float) -> None:
            on_share((done + share) / len(images))

        for done, image in enumerate(images):
            on_part(done, 0)
            try:
                self._take(image, partial(on_part, done), in_manifest=in_manifest)
            except GivenUpError:
                raise
            except ImageError as error:
                self._faults.append(f"The image at {image.address} {error.fault}.")
            except FormatError as error:
                self._faults.append(str(error))

    def _take(
        self, image: WebImage, on_share: Callable[[float], None], *, in_manifest: bool
    ) -> None:
        saved = self._arrived.get(_key(image), [])
        if saved and all(is_sound(self.collection, page.image_hash) for page in saved):
            self._add(image, saved)
            return
        page, information = as_canvas_image(image), None
        # A bare address may lead to a picture, to a manifest, or to a picture's service.
        if not (in_manifest or page.service or page.fallbacks):
            if (content := self._read(image)) is None:
                return
            if not (image.manifest or starts_as_json_object(content)):
                self._save(image, finished(page, content))
                return
            pages, information = _described(image, content)
            if pages:
                self._take_all(pages, on_share, in_manifest=True)
                return
            page = replace(page, service=service_at(image.address))
        self._save(image, self.pictures.fetch(page, partial(on_share, 0), information))

    def _read(self, image: WebImage) -> bytes | None:
        """None where the archive has no photograph."""
        final = NO_PHOTOGRAPH if image.optional else ()
        limit = limits.MANIFEST_BYTES if image.manifest else limits.IMAGE_BYTES
        try:
            return self.pictures.downloader.read(image.address, limit, final=final)
        except FetchError as error:
            if error.status in final:
                return None
            raise

    def _save(self, image: WebImage, picture: Picture) -> None:
        saved = save_pages(self.collection, picture.content)
        with self.collection.writing() as db:
            web_images.note_download(db, self.wanted.charter_id, _key(image), saved)
        self._add(image, saved)
        if picture.small:
            cause = f"The server gave the page '{_name(image)}' only {picture.width} pixels wide."
            self._tell(cause, left_out=False)

    def _add(self, image: WebImage, saved: list[SavedImage]) -> None:
        self._pages += named_pages(_name(image), saved)
        if any(page.blank for page in saved):
            self._tell(f"The page '{_name(image)}' is blank.", left_out=False)

    def _settle(self, pages: list[NamedImage], faults: list[str]) -> None:
        state = "failed" if faults else "fetched" if pages else "absent"
        with writing_as(self.collection, self.actor, Role.ARCHIVIST) as db:
            current = web_images.settle(db, self.wanted, state)
            # Some pages are better than none, but must not push out a whole set.
            if current and pages and (not faults or len(pages) > self.wanted.page_count):
                catalogue.set_pages(db, self.wanted.charter_id, pages)
                self.report.updated += 1
        if faults:
            more = f" So did {len(faults) - 1} more." if len(faults) > 1 else ""
            cause = f"A photograph failed to arrive: {faults[0]}{more}"
            self._tell(cause, left_out=not self.wanted.has_text)

    def _tell(self, cause: str, *, left_out: bool) -> None:
        self.report.add(Problem("", None, self.wanted.reference, cause, left_out))


def _described(image: WebImage, content: bytes) -> tuple[list[WebImage], Any]:
    """The pages of a manifest, or else the information of an image service."""
    try:
        if len(content) > limits.MANIFEST_BYTES:
            raise FormatError(f"The limit is {limits.megabytes(limits.MANIFEST_BYTES)}.")
        document = parse_json(content)
        return (
            ([], document)
            if is_image_information(document)
            else (manifest_pages(document)[0], None)
        )
    except FormatError as error:
        raise FormatError(f"{image.address}: {error}") from error


def _name(image: WebImage) -> str:
    return image.name or service_at(image.address.split("?")[0]).rsplit("/", 1)[-1]


def _key(image: WebImage) -> str:
    key = f"{image.address} {list(image.region)} {image.rotation}"
    if isinstance(image, CanvasImage):
        return f"{key} {[list(cut) for cut in image.cuts]} {image.mirrored}"
    return key
