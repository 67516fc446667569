"""A TIFF's frames. Pillow reads the plain ones; tifffile, the many kinds that Pillow garbles."""

import logging
import warnings
from contextlib import suppress
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageChops, ImageOps
from PIL.TiffImagePlugin import PREFIXES

from chartadate.formats import limits
from chartadate.formats.depth import eight_bit, white_level

Tag = ExifTags.Base
Page = Any  # tifffile's

# The values of PhotometricInterpretation, and Pillow's mode for the samples of each.
WHITE_IS_ZERO, BLACK_IS_ZERO, RGB, PALETTE, CMYK, YCBCR, CIELAB, ICCLAB = 0, 1, 2, 3, 5, 6, 8, 9
MODES = {WHITE_IS_ZERO: "L", BLACK_IS_ZERO: "L", RGB: "RGB", PALETTE: "P", CMYK: "CMYK"}
MODES |= {YCBCR: "YCbCr", CIELAB: "LAB", ICCLAB: "LAB"}
# Of Compression. Pillow's wheels lack the newer ones.
NONE, OLD_JPEG, JPEG = 1, 6, 7
PLAIN_COMPRESSIONS = (NONE, 2, 3, 4, 5, OLD_JPEG, JPEG, 8, 32773, 32946)
PREMULTIPLIED_ALPHA, STRAIGHT_ALPHA = 1, 2  # of ExtraSamples
REDUCED_OR_MASK = 0b101  # of NewSubfileType
MOST_BYTES = 8 * limits.PIXELS  # four samples of 16 bits

# Both would remark on every scanner's odd tags.
logging.getLogger("tifffile").disabled = True
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")


def is_tiff(start: bytes) -> bool:
    return start.startswith(tuple(PREFIXES))


def open_frame(file: IO[bytes], frame: int = 0) -> Image.Image:
    """Not yet decoded. Its size, and its pixels once loaded, are upright."""
    return plain_frame(file, frame) or _Frame(_opened(file).pages[frame])


def plain_frame(file: IO[bytes], frame: int = 0) -> Image.Image | None:
    """The frame, if it is of a kind that Pillow reads rightly."""
    with suppress(Exception):  # it stumbles over the other kinds in many ways
        image: Any = Image.open(file, formats=["TIFF"])
        image.seek(frame)
        tags = image.tag_v2
        colours = tags.get(Tag.PhotometricInterpretation)
        compression = tags.get(Tag.Compression, NONE)
        if max(tags.get(Tag.BitsPerSample, [1])) > 8 or compression not in PLAIN_COMPRESSIONS:
            return None
        # Pillow leaves compressed frames to libtiff, which knows more layouts than it does.
        simple = tags.get(Tag.PlanarConfiguration, 1) == 1 and colours != YCBCR
        if (simple or compression != NONE) and colours not in (PALETTE, CIELAB):
            return image
    return None


def page_frames(file: IO[bytes]) -> list[int]:
    """The frames without thumbnails, masks and pyramid levels; one too many if past the limit."""
    if (first := plain_frame(file)) and not getattr(first, "is_animated", False):
        return [0]
    tiff, sizes, seen = _opened(file), {}, set()
    for frame, page in enumerate(tiff.pages):
        if page.offset in seen:  # the last frame points back to an earlier one
            break
        seen.add(page.offset)
        if frame == limits.PAGES_OF_A_CHARTER:
            return list(range(frame + 1))
        if not page.subfiletype & REDUCED_OR_MASK:
            sizes[frame] = _upright_size(page)
    # tifffile passes over frames that lie beyond the file's end.
    file.seek(tiff.pages.next_page_offset)
    link = file.read(tiff.tiff.offsetsize)
    if int.from_bytes(link, "big" if tiff.byteorder == ">" else "little") >= tiff.filehandle.size:
        raise EOFError
    if not sizes:
        return [0]
    width, height = max(sizes.values(), key=max)

    def is_small_copy(w: int, h: int) -> bool:
        same_shape = abs(w * height - h * width) <= 2 * max(width, height)
        return w <= width / 2 + 1 and (same_shape or max(w, h) <= 256) and w < width

    return [frame for frame, size in sizes.items() if not is_small_copy(*size)]


def _opened(file: IO[bytes]) -> Any:
    import tifffile

    # Microscopes' dialects would have it open other files, and skip the frames' own tags.
    return tifffile.TiffFile(file, offset=0, is_ome=False, is_lsm=False, is_scanimage=False)


def _upright_size(page: Page) -> tuple[int, int]:
    size = page.imagewidth, page.imagelength
    return size[::-1] if page.tags.valueof(Tag.Orientation) in (5, 6, 7, 8) else size


class _Frame(Image.Image):
    """Like Pillow's own images, it is decoded when its pixels are first wanted."""

    format = "TIFF"

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._size = page, _upright_size(page)
        self._mode = "L" if _mode_of(page) == "L" else "RGB"

    def load(self) -> Any:
        if page := self._page:
            picture = _picture(page)
            picture.getexif()[Tag.Orientation] = page.tags.valueof(Tag.Orientation, 1)
            ImageOps.exif_transpose(picture, in_place=True)
            self.im, self._page = picture.im, None
        return super().load()


def _mode_of(page: Page) -> str:
    if page.photometric not in MODES:
        raise NotImplementedError
    mode = MODES[page.photometric]
    if page.samplesperpixel < Image.getmodebands(mode):
        return "L"  # lightness alone
    by_jpeg = page.compression in (OLD_JPEG, JPEG) and page.planarconfig == 1
    return "RGB" if mode == "YCbCr" and (by_jpeg or page.is_subsampled) else mode  # as decoded


def _samples(page: Page) -> NDArray[Any]:
    """(height, width, samples), however they are laid out in the file."""
    segment_bytes = np.prod(page.chunks, dtype=float) * page.dtype.itemsize
    if max(page.nbytes, segment_bytes) > MOST_BYTES:
        raise Image.DecompressionBombError
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
    if page.compression != NONE and max(ends) > page.parent.filehandle.size:
        raise EOFError  # some decoders would make up the rest
    if page.is_subsampled and page.compression not in (OLD_JPEG, JPEG):
        return _subsampled(page)
    planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    samples = planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
    return samples.view(np.uint8) if samples.dtype == bool else samples


def _subsampled(page: Page) -> NDArray[np.uint8]:
    """YCbCr with coarser colour than lightness, which tifffile leaves to libtiff, as RGB."""
    import imagecodecs

    file = page.parent.filehandle
    file.seek(0)
    colours = imagecodecs.tiff_decode(file.read(), index=page.index, asrgb=True)
    # libtiff mirrors by the orientation but never turns, so its half of the work is undone.
    lying = page.tags.valueof(Tag.Orientation)
    return colours[:: -1 if lying in (3, 4, 7, 8) else 1, :: -1 if lying in (2, 3, 6, 7) else 1, :3]


def _picture(page: Page) -> Image.Image:
    """In 8-bit grey or RGB, on white."""
    mode, samples = _mode_of(page), _samples(page)
    count = Image.getmodebands(mode)
    clear = _transparency(page, samples[..., count:])
    premultiplied = PREMULTIPLIED_ALPHA in page.extrasamples
    if mode == "P":
        colours = page.colormap.T  # of 16 bits, though some programs write 8
        palette = eight_bit(colours, 65535 if colours.max() > 255 else 255)
        mode, levels = "RGB", palette.take(samples[..., 0], axis=0)
    else:
        # Where colours are multiplied by their opacity, only that is sure to reach the top.
        levels = _levels(page, samples[..., : count + premultiplied])[..., :count]
    del samples
    size = page.imagewidth, page.imagelength
    picture = Image.frombytes(mode, size, np.ascontiguousarray(levels).data)
    del levels
    if mode not in ("L", "RGB"):
        picture = picture.convert("RGB")
    if clear and premultiplied:
        return ImageChops.add(picture, clear.convert(picture.mode))
    if clear:
        picture.paste("white", mask=clear)
    return picture


def _transparency(page: Page, extras: NDArray[Any]) -> Image.Image | None:
    """Other extra samples, such as a scanner's infrared, are passed over."""
    for opacity, kind in zip(np.moveaxis(extras, -1, 0), page.extrasamples, strict=False):
        if kind in (PREMULTIPLIED_ALPHA, STRAIGHT_ALPHA):
            return Image.fromarray(~eight_bit(opacity, _white(page, opacity)))
    return None


def _levels(page: Page, samples: NDArray[Any]) -> NDArray[np.uint8]:
    """Colour samples in 8 bits, as Pillow takes them."""
    full = 2**page.bitspersample - 1
    if samples.dtype.kind == "i" and page.photometric != CIELAB and np.mean(samples < 0) > 0.01:
        samples = samples.view(f"u{samples.itemsize}") ^ (full // 2 + 1)  # black is the lowest
    if page.photometric in (CIELAB, ICCLAB):
        if samples.dtype.kind == "f" or page.bitspersample < 8:
            raise NotImplementedError
        levels = (samples >> (page.bitspersample - 8)).astype(np.uint8)
        if page.photometric == ICCLAB:
            levels[..., 1:3] ^= 128  # its a and b start at -128, where CIELAB's are signed
        return levels
    if page.photometric in (CMYK, YCBCR) and samples.dtype.kind == "u":
        return eight_bit(samples, full)
    if page.photometric != WHITE_IS_ZERO:
        return eight_bit(samples, _white(page, samples))
    if samples.dtype.kind == "u" and samples.min() > full - full // 4:
        samples = full - samples  # it was inverted across the whole sample, not its used bits
        return eight_bit(samples, _white(page, samples))
    return ~eight_bit(samples, _white(page, samples))


def _white(page: Page, samples: NDArray[Any]) -> float:
    """Samples of 16 bits or more often hold fewer. Narrower ones use them all."""
    if page.bitspersample < 16:
        return float(2**page.bitspersample - 1)
    return white_level(samples)
