"""Image files as upright pictures."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from chartadate.formats import limits, tiff
from chartadate.formats.depth import eight_bit, white_level
from chartadate.formats.records import FormatError

# Pillow knows many more, some through outside programs; archives use these and TIFF.
KINDS = ("JPEG", "PNG", "JPEG2000", "WEBP", "BMP", "GIF")
JPEG2000_STARTS = (b"\xff\x4f\xff\x51", b"\0\0\0\x0cjP  ")
# A JPEG 2000 codestream's start, then its coding style, which gives the count of halvings.
JPEG2000_LEVELS = re.compile(rb"\xff\x4f\xff\x51.{38,2000}?\xff\x52\x00.{6}(.)", re.DOTALL)

Image.MAX_IMAGE_PIXELS = limits.PIXELS
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class ImageError(FormatError):
    """The message says what is wrong; `fault` is the part that follows the image's name."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"The image {fault}.")
        self.fault = fault


class _Jpeg2000(Jpeg2KImageFile):
    """Pillow's plugin with a `draft`, as JPEG has: a coarser level decodes many times quicker."""

    def draft(self, mode: str | None, size: tuple[int, int] | None) -> None:
        if size and self.fp and self.tile:
            self.fp.seek(0)
            levels = JPEG2000_LEVELS.search(self.fp.read(1_000_000))
            wanted = max(max(self.size) // max(size), 1).bit_length() - 1
            self.reduce = times = min(wanted, levels[1][0] if levels else 0)
            # `load` rounds the reduced size to the nearest pixel, but the decoder rounds up.
            self._size = self.width + -self.width % 2**times, self.height + -self.height % 2**times


Image.register_open("JPEG2000", _Jpeg2000, lambda start: start.startswith(JPEG2000_STARTS))
TOO_LARGE = f"has more than {limits.PIXELS // 1_000_000} megapixels"


@contextmanager
def decoding(source: Path | bytes, frame: int = 0) -> Iterator[Image.Image]:
    """Open an image, or a TIFF's frame. What goes wrong in the block becomes an ImageError."""
    with reading(source) as file:
        is_tiff = tiff.is_tiff(file.read(4))
        image = tiff.open_frame(file, frame) if is_tiff else Image.open(file, formats=KINDS)
        check_pixels(image)
        yield image


@contextmanager
def reading(source: Path | bytes) -> Iterator[IO[bytes]]:
    """Open an image's file, likewise."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        try:
            yield file
        except (ImageError, MemoryError):
            raise
        except UnidentifiedImageError as error:
            raise ImageError("is corrupt, or is not JPEG, PNG, TIFF, JPEG 2000 or WebP") from error
        except Image.DecompressionBombError as error:
            raise ImageError(TOO_LARGE) from error
        except NotImplementedError as error:
            raise ImageError("keeps its colours in a rare way. Save it as RGB or grey") from error
        except Exception as error:  # each decoder fails in its own way
            raise ImageError("is corrupt or cut short") from error


def check_pixels(image: Image.Image) -> None:
    if image.width * image.height > limits.PIXELS:
        raise ImageError(TOO_LARGE)


def open_image(source: Path | bytes, longest: int | None = None) -> Image.Image:
    """The picture upright, in 8-bit RGB or grey, shrunk to at most `longest` pixels a side."""
    with decoding(source) as image:
        return upright(image, longest)


def read_grey(source: Path | bytes, longest: int | None = None) -> NDArray[np.uint8]:
    with decoding(source) as image:
        return np.asarray(upright(image, longest, grey=True))


def upright_size(image: Image.Image) -> tuple[int, int]:
    """The size as it is shown. A TIFF's has been turned already."""
    sideways = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (image.height, image.width) if sideways and image.format != "TIFF" else image.size


def upright(image: Image.Image, longest: int | None = None, *, grey: bool = False) -> Image.Image:
    """Decode an open image, and no more finely than `longest` needs."""
    shrink = max(1.0, max(image.size) / longest) if longest else 1.0
    image.draft(
        "L" if grey else None, (int(image.width / shrink) or 1, int(image.height / shrink) or 1)
    )
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    picture = _flattened(image)
    mode = "L" if grey or picture.mode == "L" else "RGB"
    if picture.mode != mode:
        picture = picture.convert(mode)
    if longest:
        picture.thumbnail((longest, longest))
    return picture.copy() if picture is image else picture  # a plain picture, free of its file


def _flattened(image: Image.Image) -> Image.Image:
    """In 8 bits, on white."""
    if image.mode.startswith(("I", "F")):
        samples = np.asarray(image)
        return Image.fromarray(eight_bit(samples, white_level(samples)))
    if image.has_transparency_data:
        paper = Image.new("RGB", image.size, "white")
        ink = image.convert("RGBA")
        paper.paste(ink, mask=ink)
        return paper
    return image.convert("L") if image.mode == "1" else image


def encoded(picture: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
