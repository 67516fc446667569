"""Image files as upright pictures."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from chartadate.formats import limits
from chartadate.formats.records import FormatError

# Pillow knows many more, some through outside programs; archives use these.
KINDS = ("JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "BMP", "GIF")
STRIP_ROWS = 64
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
def decoding(source: Path | bytes) -> Iterator[Image.Image]:
    """Open an image. Whatever goes wrong with it in the block becomes an ImageError."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        try:
            image = Image.open(file, formats=KINDS)
            check_pixels(image)
            yield image
        except (ImageError, MemoryError):
            raise
        except UnidentifiedImageError as error:
            raise ImageError("is corrupt, or is not JPEG, PNG, TIFF, JPEG 2000 or WebP") from error
        except Image.DecompressionBombError as error:
            raise ImageError(TOO_LARGE) from error
        except Exception as error:  # each of Pillow's decoders fails in its own way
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
    """The size as it is shown. Pillow has turned a TIFF's already."""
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
    picture = _eight_bit(image)
    mode = "L" if grey or picture.mode == "L" else "RGB"
    if picture.mode != mode:
        picture = picture.convert(mode)
    if longest:
        picture.thumbnail((longest, longest))
    return picture.copy() if picture is image else picture  # a plain picture, free of its file


def _rescaled(image: Image.Image) -> Image.Image:
    """Deep grey as 8 bits, a strip at a time, since a whole scan in floats takes gigabytes."""
    tops = range(0, image.height, STRIP_ROWS)

    def strip(top: int) -> NDArray[np.float32]:
        part = image.crop((0, top, image.width, min(top + STRIP_ROWS, image.height)))
        return np.nan_to_num(np.asarray(part, dtype=np.float32), posinf=0)

    # Scanners put 8 to 16 bits in these, so the brightest pixel tells the scale.
    brightest = max(float(strip(top).max()) for top in tops)
    white = next((level for level in (1, 255, 4095, 65535) if brightest <= level), brightest)
    grey = np.empty((image.height, image.width), np.uint8)
    for top in tops:
        grey[top : top + STRIP_ROWS] = (strip(top) * (255 / white) + 0.5).clip(0, 255)
    return Image.fromarray(grey)


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _rescaled(image)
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
