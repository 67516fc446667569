"""What readers give and writers take: charters, and the problems of rows that cannot be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from chartadate.dates.ranges import YearEstimate, YearRange
from chartadate.errors import ChartadateError

# Metadata that has a meaning here.
CONTRIBUTORS = "contributors"
DATE_AS_WRITTEN = "date as written"
TRADITION_AS_WRITTEN = "tradition as written"
PRACTICE_MARK = "generated_for_practice"


class FormatError(ChartadateError):
    """A file, or a part of one, cannot be read. The message gives the cause."""


class OtherFileError(FormatError):
    """A file is of no kind that holds charters. Among other files, that is only noted."""


@dataclass(frozen=True, slots=True)
class ImageFile:
    """An image under the name that its catalogue gives it. `path` is None if it is missing."""

    name: str
    path: Path | None
    fault: str = "was not found"
    title: str = ""  # the page's name, where that is not the file's


@dataclass(frozen=True, slots=True)
class WebImage:
    """A page to download, or a IIIF manifest of pages: its content tells which.

    Collections store these fields in this order, and fetch again when one of them changes.
    """

    address: str
    name: str = ""
    manifest: bool = False  # it can be nothing else
    optional: bool = False  # the server answers with an error where there is no photograph
    fallbacks: Sequence[str] = ()  # other addresses of the same picture
    region: Sequence[float] = ()  # left, top, right and bottom, as shares of the picture
    rotation: float = 0  # degrees clockwise


@dataclass(frozen=True, slots=True)
class CanvasImage(WebImage):
    """A page of which a manifest tells more than its address."""

    service: str = ""  # of the IIIF Image API
    size: Sequence[int] = (0, 0)  # width and height, as far as they are stated
    canvas_width: int = 0
    cuts: Sequence[tuple[str, int, int]] = ()  # see iiif.regions.Cut
    mirrored: bool = False  # before it is turned
    finished: str = ""  # an address that gives it cut and turned already


@dataclass(frozen=True, slots=True)
class CharterRecord:
    """A charter as one source describes it.

    An empty field leaves the collection's value alone, unless it is named in `stated`.
    """

    reference: str
    date: str = ""
    text: str = ""
    images: tuple[Path | bytes | ImageFile, ...] = ()
    language: str = ""
    place: str = ""
    hand: str = ""
    group: str = ""
    tradition: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)  # an empty value removes its field
    stated: frozenset[str] = frozenset()  # the fields that the source has a column for
    years: YearRange | None = None  # the date, where the reader has settled it already
    web_images: tuple[WebImage, ...] = ()  # downloaded once the texts are in
    note: str = ""  # what the archivist should know of how it was read
    file: str = ""
    row: int | None = None
    estimate: YearEstimate | None = None  # on the way out only
    folder: str = ""  # given where the id is only a file's number, which other folders reuse
    exported: bool = False  # by chartadate, so that it may hold people's work

    @property
    def pages(self) -> list[tuple[str, str]]:
        """The path and the name of each image file."""
        return [(image.name, image.title) for image in self.images if isinstance(image, ImageFile)]


@dataclass(frozen=True, slots=True)
class Problem:
    """Something to tell the archivist: why a row was left out, or a note on one that was kept."""

    file: str
    row: int | None
    charter: str
    cause: str
    left_out: bool = True

    @classmethod
    def of(cls, record: CharterRecord, cause: str, *, left_out: bool = True) -> "Problem":
        return cls(record.file, record.row, record.reference[:100], cause, left_out)

    def __str__(self) -> str:
        places = [
            self.file,
            f"row {self.row}" if self.row else "",
            f"charter {self.charter}" if self.charter else "",
        ]
        return f"{', '.join(filter(None, places))}: {self.cause}".removeprefix(": ")


Reading = CharterRecord | Problem


def is_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))
