"""Fetching the photographs that imports have listed. It can stop at any moment and go on later."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass

from chartadate.access.roles import Actor, Role
from chartadate.formats import limits
from chartadate.formats.encodings import parse_json
from chartadate.formats.iiif import manifest_pages
from chartadate.formats.images import ImageError
from chartadate.formats.pages import cut_out
from chartadate.formats.records import FormatError, Problem, WebImage
from chartadate.progress import Progress, silent
from chartadate.sources.downloads import Downloader, FetchError, GivenUpError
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
        downloaders = {
            public_only: stack.enter_context(closing(Downloader(public_only=public_only)))
            for public_only in (True, False)
        }
        while True:
            wanted = collection.read(web_images.next_wanted, last, since)
            if wanted is None:
                return report
            fetch = _Fetch(collection, actor, wanted, downloaders[wanted.public_only], report)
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
    downloader: Downloader
    report: ImportReport

    def run(self, on_page: Callable[[float], None]) -> None:
        on_page(0)
        pages: list[NamedImage] = []
        faults = []
        try:
            images = [page for image in self.wanted.images for page in self._listed(image)]
        except GivenUpError:
            raise
        except FormatError as error:
            images, faults = [], [str(error)]
        arrived = self.collection.read(web_images.downloaded, self.wanted.charter_id)
        for number, image in enumerate(images):
            on_page(number / len(images))
            name = image.name or image.address.split("?")[0].rsplit("/", 1)[-1]
            try:
                saved = arrived.get(_key(image), [])
                if not saved or not all(is_sound(self.collection, p.image_hash) for p in saved):
                    saved = self._download(image)
            except GivenUpError:
                raise
            except ImageError as error:
                faults.append(f"The image at {image.address} {error.fault}.")
            except FormatError as error:
                faults.append(str(error))
            else:
                pages += named_pages(name, saved)
                if any(page.blank for page in saved):
                    self._tell(f"The page '{name}' is blank.", left_out=False)
        self._settle(pages, faults)

    def _listed(self, image: WebImage) -> list[WebImage]:
        if not image.manifest:
            return [image]
        final = NO_PHOTOGRAPH if image.optional else ()
        try:
            content = self.downloader.read(image.address, limits.MANIFEST_BYTES, final=final)
        except FetchError as error:
            if error.status in final:
                return []
            raise
        return manifest_pages(parse_json(content))[0]

    def _download(self, image: WebImage) -> list[SavedImage]:
        addresses = [image.address, *image.fallbacks]
        for address in addresses:
            try:
                content = self.downloader.read(address, limits.IMAGE_BYTES)
                break
            except FetchError as error:
                if address == addresses[-1] or error.status in (0, 429, 503):
                    raise
        if image.region or image.rotation:
            content = cut_out(content, image.region, image.rotation)
        saved = save_pages(self.collection, content)
        with self.collection.writing() as db:
            web_images.note_download(db, self.wanted.charter_id, _key(image), saved)
        return saved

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


def _key(image: WebImage) -> str:
    return f"{image.address} {list(image.region)} {image.rotation}"
