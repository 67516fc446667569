"""An image file as checked pages: one for a JPEG, perhaps several for a TIFF or a PDF."""

import threading
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageFilter

from chartadate.formats import images, limits, tiff
from chartadate.formats.images import ImageError

ENDINGS = (
    *(".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".j2k", ".jpx", ".jpf"),
    *(".webp", ".bmp", ".gif", ".pdf"),
)
GLANCE_PIXELS = 400
HUGE_PIXELS = 50_000_000
INK_CONTRAST = 6  # grey levels below the surrounding parchment
INK_SHARE = 0.0005
PDF_DOTS_PER_INCH = 300
PDF_LONGEST_SIDE = 10_000

_huge_lock = threading.Lock()  # one huge scan in memory at a time; a JPEG decodes small
_pdfium_lock = threading.RLock()  # PDFium is not thread-safe


@dataclass(frozen=True, slots=True)
class PageFile:
    content: bytes  # an image file with this page as its first frame
    width: int
    height: int
    blank: bool


def read_pages(content: bytes) -> Iterator[PageFile]:
    """Each page. A file of one page keeps its own bytes."""
    if not content:
        raise ImageError("is an empty file")
    pages = _pdf_pages(content) if content.lstrip()[:5] == b"%PDF-" else _frames(content)
    for page in pages:
        with images.decoding(page) as image:
            size = images.upright_size(image)
            huge = image.width * image.height > HUGE_PIXELS and image.format != "JPEG"
            with _huge_lock if huge else nullcontext():
                blank = is_blank(images.upright(image, GLANCE_PIXELS, grey=True))
                image.close()
        yield PageFile(page, *size, blank)


def is_plain_tiff(content: bytes) -> bool:
    with images.reading(content) as file:
        return tiff.plain_frame(file) is not None


def is_blank(grey: Image.Image) -> bool:
    """Whether next to nothing is darker than its surroundings, the margins aside."""
    around = np.asarray(grey.filter(ImageFilter.BoxBlur(3)), dtype=np.int16)
    ink = around - np.asarray(grey) > INK_CONTRAST
    top, left = grey.height // 20, grey.width // 20
    return bool(ink[top : grey.height - top, left : grey.width - left].mean() < INK_SHARE)


def _check_page_count(count: int) -> None:
    if count > limits.PAGES_OF_A_CHARTER:
        raise ImageError(f"has more than {limits.PAGES_OF_A_CHARTER:,} pages")


def _frames(content: bytes) -> Iterator[bytes]:
    with images.reading(content) as file:
        frames = tiff.page_frames(file) if tiff.is_tiff(content) else [0]
    _check_page_count(len(frames))
    if frames == [0]:
        yield content
        return
    for frame in frames:
        with images.decoding(content, frame) as image:
            page = images.encoded(images.upright(image), "PNG", compress_level=1)
        yield page


def _pdf_pages(content: bytes) -> Iterator[bytes]:
    import pypdfium2

    try:
        with _pdfium_lock:
            document = pypdfium2.PdfDocument(content)
            count = len(document)
        try:
            _check_page_count(count)
            for number in range(count):
                with _pdfium_lock:
                    picture = _rendered(document[number])
                yield images.encoded(picture, "JPEG", quality=92)
        finally:
            with _pdfium_lock:
                document.close()
    except (pypdfium2.PdfiumError, ValueError) as error:
        raise ImageError("is a damaged PDF, or one locked with a password") from error


def _rendered(page: Any) -> Image.Image:
    """A PDF's page at the resolution of the scan that fills it, else at print resolution."""
    import pypdfium2

    longest = max(*page.get_size(), 1)
    scale = PDF_DOTS_PER_INCH / 72
    for picture in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if (extent := max(right - left, top - bottom)) > longest / 2:
            width, height = picture.get_px_size()
            if width * height > limits.PIXELS:
                raise ImageError(images.TOO_LARGE)
            scale = max(width, height) / extent
    bitmap = page.render(scale=min(scale, PDF_LONGEST_SIDE / longest))
    picture = bitmap.to_pil().convert("RGB")
    bitmap.close()
    page.close()
    return picture
