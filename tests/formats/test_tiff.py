import io
import random
import struct
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image
from skimage.color import rgb2lab

from chartadate.formats import limits
from chartadate.formats.images import ImageError, open_image, read_grey
from chartadate.formats.pages import read_pages
from chartadate.store.importing.catalogue import SavedImage, remember_files
from chartadate.workflows.tiles import find_image
from tests.support.catalogues import held, page_picture, take, write_files

PICTURE = page_picture()
RGB, GREY = np.asarray(PICTURE), np.asarray(PICTURE.convert("L"))
LAB = rgb2lab(RGB)
INDEXED = PICTURE.quantize(16)
COLOUR_MAP = np.resize(INDEXED.getpalette(), (256, 3)).T.astype(np.uint16)
INK = (GREY < 128).astype(np.uint8)
ON_WHITE = np.where(INK[..., None], RGB, 255)
# How to store a picture so that each value of the tag shows it upright.
LYING = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def deep(pixels, bits=16, dtype=np.uint16):
    return (pixels / 255 * (2**bits - 1)).round().astype(dtype)


def tiff(pixels, photometric=None, planar=False, orientation=1, **options):
    file = io.BytesIO()
    tifffile.imwrite(
        file,
        np.moveaxis(pixels, -1, 0) if planar else pixels,
        photometric=photometric or ("rgb" if pixels.ndim == 3 else "minisblack"),
        planarconfig=("separate" if planar else "contig") if pixels.ndim == 3 else None,
        extratags=[(274, "H", 1, orientation)],
        metadata=None,
        **options,
    )
    return file.getvalue()


def by_hand(data, shape, bits, photometric, **more):
    """One strip, for what tifffile does not write."""
    tags = {256: shape[1], 257: shape[0], 258: bits, 259: more.get("compression", 1)}
    tags |= {262: photometric, 273: 8, 274: more.get("orientation", 1)}
    tags |= {277: shape[2] if len(shape) > 2 else 1, 278: shape[0], 279: len(data)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    start = b"II*\0" + struct.pack("<I", 8 + len(data))
    return start + data + struct.pack("<H", len(tags)) + entries + bytes(4)


def packed(pixels, bits, photometric):
    digits = deep(pixels, bits).reshape(len(pixels), -1, 1) >> np.arange(bits)[::-1] & 1
    rows = np.packbits(digits.reshape(len(pixels), -1), axis=1)
    return by_hand(rows.tobytes(), pixels.shape, bits, photometric)


def subsampled(pixels, compress=bytes, **more):
    height, width, _ = pixels.shape
    planes = np.asarray(Image.fromarray(np.ascontiguousarray(pixels)).convert("YCbCr"))
    blocks = planes.reshape(height // 2, 2, width // 2, 2, 3).swapaxes(1, 2).reshape(-1, 4, 3)
    data = np.hstack([blocks[..., 0], blocks[:, 0, 1:]]).tobytes()
    return by_hand(compress(data), pixels.shape, 8, 6, **more)


def by_pillow(picture, **options):
    file = io.BytesIO()
    picture.save(file, "TIFF", **options)
    return file.getvalue()


def lab(bits, offset=0):
    scale = 2 ** (bits - 8)
    levels = LAB * [(2**bits - 1) / 100, scale, scale] + [0, offset * scale, offset * scale]
    return levels.round().astype(int).astype(f"u{bits // 8}")


def with_hot_pixel(pixels):
    pixels[40, 40] = 65535
    return pixels


CMYK = np.asarray(PICTURE.convert("CMYK"))
YCBCR = np.asarray(PICTURE.convert("YCbCr"))
COLOURED = {
    "planar": tiff(RGB, planar=True),
    "planar 48": tiff(deep(RGB), planar=True),
    "planar 48 lzw": tiff(deep(RGB), planar=True, compression="lzw", predictor=True),
    "planar 48 tiles": tiff(deep(RGB), planar=True, tile=(64, 64), compression="zlib"),
    "big-endian BigTIFF": tiff(RGB, bigtiff=True, byteorder=">"),
    **{f"{bits} in 16": tiff(deep(RGB, bits)) for bits in (8, 10, 12, 14, 16)},
    **{f"{bits} packed": packed(RGB, bits, 2) for bits in (10, 12, 14)},
    **{f"float {size}": tiff((RGB / 255).astype(f"f{size}")) for size in (2, 4, 8)},
    **{name: tiff(RGB, compression=name) for name in ("lzw", "packbits", "zstd", "jpeg2000")},
    "jpeg tiles": tiff(RGB, compression="jpeg", tile=(64, 64), compressionargs={"level": 98}),
    "12-bit jpeg": tiff(deep(RGB, 12), compression="jpeg", bitspersample=12),
    "cielab": tiff(lab(8), "cielab"),
    "cielab 16": tiff(lab(16), "cielab", planar=True),
    "icclab": tiff(lab(8, 128), "icclab"),
    "icclab 16": tiff(lab(16, 128), "icclab"),
    "cmyk": tiff(CMYK, "separated"),
    "cmyk 16 planar": tiff(deep(CMYK), "separated", planar=True),
    "ycbcr": by_pillow(PICTURE.convert("YCbCr")),
    "ycbcr planar": tiff(YCBCR, "ycbcr", planar=True, subsampling=(1, 1)),
    "ycbcr subsampled": subsampled(RGB),
    "ycbcr deflated": subsampled(RGB, zlib.compress, compression=8),
    "palette": tiff(np.asarray(INDEXED), "palette", colormap=COLOUR_MAP * 257),
    "palette of 8 bits": tiff(np.asarray(INDEXED), "palette", colormap=COLOUR_MAP),
    "infrared": tiff(deep(np.dstack([RGB, INK])), extrasamples=["unspecified"]),
}
GREYS = {
    **{f"grey {bits} in 16": tiff(deep(GREY, bits)) for bits in (10, 11, 12, 13, 14)},
    **{f"grey {bits} packed": packed(GREY, bits, 1) for bits in (6, 10, 12, 14)},
    **{f"white 0, {bits}": tiff(deep(255 - GREY, bits), "miniswhite") for bits in (10, 12, 16)},
    "white 0, packed": packed(255 - GREY, 12, 0),
    "white 0, from the top": tiff(65535 - deep(GREY, 12), "miniswhite"),
    "white 0, float": tiff(1 - GREY / np.float32(255), "miniswhite"),
    "hot pixel": tiff(with_hot_pixel(deep(GREY, 12))),
    "signed": tiff((deep(GREY, dtype=int) - 32768).astype(np.int16)),
    "32": tiff(deep(GREY, 32, np.uint32)),
}
BILEVEL = {
    **{
        name: by_pillow(Image.fromarray(INK == 0), compression=name)
        for name in ("group3", "group4", "tiff_ccitt")
    },
    "bilevel white 0": tiff(INK > 0, "miniswhite", compression="zstd"),
}
CLEAR = {
    "alpha": tiff(deep(np.dstack([RGB, INK * 255])), extrasamples=["unassalpha"]),
    "premultiplied": tiff(
        deep(np.dstack([RGB * INK[..., None], INK * 255])), extrasamples=["assocalpha"]
    ),
}
KINDS = {
    name: (content, expected)
    for kinds, expected in (
        (COLOURED, RGB),
        (GREYS, GREY[..., None]),
        (BILEVEL, 255 - 255 * INK[..., None]),
        (CLEAR, ON_WHITE),
    )
    for name, content in kinds.items()
}


def difference(content, expected=RGB):
    return np.abs(np.asarray(open_image(content).convert("RGB"), int) - expected).mean()


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_gives_the_picture_and_keeps_its_bytes(name):
    content, expected = KINDS[name]
    [page] = read_pages(content)
    assert (page.content, page.width, page.height, page.blank) == (content, 240, 160, False)
    assert difference(content, expected) < 2
    assert read_grey(content, 60).shape == (40, 60)


@pytest.mark.parametrize("orientation", LYING)
def test_each_orientation_is_honoured(orientation):
    stored = LYING[orientation](RGB)
    for content in (
        tiff(stored, orientation=orientation),
        tiff(stored, orientation=orientation, compression="lzw"),
        tiff(deep(stored), planar=True, orientation=orientation),
        subsampled(stored, orientation=orientation),
        subsampled(stored, zlib.compress, compression=8, orientation=orientation),
    ):
        [page] = read_pages(content)
        assert (page.width, page.height) == (240, 160)
        assert difference(content) < 2


def frames(*pictures):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for pixels, options in pictures:
            writer.write(pixels, **{"metadata": None, "photometric": "rgb", **options})
    return file.getvalue()


def test_frames_of_unlike_kinds_are_pages_and_a_pyramid_is_one():
    kinds = [(deep(RGB, 12), {}), (RGB, {}), (lab(16), {"photometric": "cielab"})]
    for order in (kinds, kinds[1:]):
        differences = [difference(page.content) for page in read_pages(frames(*order))]
        assert len(differences) == len(order) and max(differences) < 2
    for top in ({"subifds": 1}, {}):
        pyramid = frames((deep(RGB), top), (deep(RGB[::2, ::2]), {"subfiletype": 1}))
        assert [page.content for page in read_pages(pyramid)] == [pyramid]


def test_a_frame_that_points_to_itself_is_one_page():
    content = packed(GREY, 10, 1)
    assert len(list(read_pages(content[:-4] + content[4:8]))) == 1


def test_bad_tiffs_are_refused_with_the_cause(monkeypatch):
    monkeypatch.setattr(limits, "PAGES_OF_A_CHARTER", 2)
    two = frames((RGB, {}), (RGB, {}))
    for content, cause in [
        (COLOURED["planar 48"][:-5000], "cut short"),
        (COLOURED["12-bit jpeg"][:-500], "cut short"),
        (two[: tifffile.TiffFile(io.BytesIO(two)).pages[1].offset], "cut short"),
        (frames(*[(RGB, {})] * 3), "more than 2 pages"),
        (by_hand(b"00", (20_000, 16_000), 10, 1), "more than 300 megapixels"),
        (by_hand(b"00", (10_000, 10_000, 500), 16, 1), "more than 300 megapixels"),
        (tiff(deep(GREY), "cfa"), "Save it as RGB"),
    ]:
        with pytest.raises(ImageError, match=cause):
            list(read_pages(content))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_header_gives_a_page_or_a_refusal():
    chance, refused = random.Random(0), 0
    for name in chance.choices(["planar 48 lzw", "cielab 16", "palette", "cmyk 16 planar"], k=80):
        content = bytearray(COLOURED[name])
        content[chance.randrange(4, 200)] = chance.randrange(4)
        try:
            assert all(page.width and page.height for page in read_pages(bytes(content)))
        except ImageError:
            refused += 1
    assert 0 < refused < 80


def test_the_viewer_shows_what_the_import_checked(collection, files):
    content = tiff(deep(np.rot90(RGB), 10), planar=True, orientation=6)
    assert take(collection, write_files(files, {"deed.tif": content})).problems == []
    image = find_image(collection, held(collection)["deed"]["hashes"][0])
    assert difference(image.whole(300)) < 4
    assert difference(image.tile(image.top_level, 0, 0)) < 4


def test_what_an_earlier_release_made_of_a_deep_tiff_is_not_trusted(collection, files):
    content = GREYS["grey 10 in 16"]
    take(collection, write_files(files, {"deed.tif": content}))
    [image_hash] = held(collection)["deed"]["hashes"]
    with collection.writing() as db:
        db.execute("DELETE FROM scans")
        remember_files(db, {image_hash: [SavedImage(image_hash, 240, 160, blank=True)]})
    assert take(collection, files).problems == []
