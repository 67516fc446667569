import io
import struct
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image

from chartadate.formats.images import ImageError, open_image, read_grey
from chartadate.formats.pages import read_pages
from tests.support.catalogues import page_bytes, page_picture

GREY = np.asarray(page_picture().convert("L"))


def tiff(*frames):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for pixels, options in frames:
            writer.write(pixels, metadata=None, **options)
    return file.getvalue()


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def difference(content, expected=GREY):
    return np.abs(read_grey(content).astype(int) - expected).mean()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "BMP", "GIF"])
def test_each_kind_keeps_its_bytes_and_decodes_at_any_size(kind):
    content = page_bytes(kind=kind)
    [scan] = read_pages(content)
    assert (scan.content, scan.width, scan.height, scan.blank) == (content, 240, 160, False)
    assert difference(content) < 5
    assert open_image(content, 60).size == (60, 40)
    assert read_grey(content, 1000).shape == (160, 240)


@pytest.mark.parametrize("size", [(1001, 667), (1003, 801), (997, 1499)])
def test_jpeg_2000_of_odd_sizes_and_few_levels_shrinks(size):
    for levels in (1, 6):
        content = page_bytes(kind="JPEG2000", size=size, num_resolutions=levels)
        assert [max(open_image(content, n).size) for n in (100, 200, 400)] == [100, 200, 400]


@pytest.mark.parametrize(
    "content",
    [
        tiff((GREY.astype(np.uint16) * 257, {})),
        tiff((GREY.astype(np.uint16) * 16, {})),
        tiff((np.dstack([GREY.astype(np.uint16) * 257] * 3), {"photometric": "rgb"})),
        tiff((GREY.astype(np.float32) / 255, {})),
        tiff((255 - GREY, {"photometric": "miniswhite"})),
        saved(Image.fromarray(GREY.astype(np.uint16) * 257), "PNG"),
        saved(page_picture().convert("CMYK"), "JPEG", quality=95),
        saved(Image.fromarray(np.dstack([np.zeros_like(GREY), 255 - GREY])), "PNG"),
    ],
    ids=["16", "12", "48", "float", "white is zero", "16 png", "cmyk", "ink on nothing"],
)
def test_deep_and_unusual_pixels_keep_their_tones(content):
    assert difference(content) < 3


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_exif_rotation_is_honoured(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    content = saved(page_picture().rotate(90, expand=True), kind, exif=exif)
    [scan] = read_pages(content)
    assert (scan.width, scan.height) == (240, 160)
    assert difference(content) < 5


def test_a_tiffs_frames_are_pages_and_its_thumbnails_are_not():
    second = np.asarray(page_picture(2, (230, 170)).convert("L"))
    thumbnail, pyramid_level = (GREY[::4, ::4], {"subfiletype": 1}), (GREY[::2, ::2], {})
    scans = list(read_pages(tiff(thumbnail, (GREY, {}), pyramid_level, (second, {}))))
    assert len(scans) == 2
    assert difference(scans[0].content) == difference(scans[1].content, second) == 0


def test_12_bits_in_a_png_are_not_dark():
    for bits in (10, 12, 14):
        assert difference(saved(Image.fromarray(GREY.astype(np.uint16) << bits - 8), "PNG")) < 1


def test_a_pdfs_pages_come_at_the_resolution_of_their_scans():
    more = [page_picture(1, (300, 400))]
    scans = list(
        read_pages(page_bytes(kind="PDF", save_all=True, append_images=more, resolution=150))
    )
    sizes = [(scan.width, scan.height) for scan in scans]
    assert np.allclose(sizes, [(240, 160), (300, 400)], atol=1)
    assert not any(scan.blank for scan in scans)


def test_stained_parchment_is_blank_and_faint_writing_is_not():
    noise = np.random.default_rng(0).normal(0, 4, (1200, 1600))
    parchment = np.linspace(170, 220, 1600) + noise
    writing = np.asarray(page_picture(size=(400, 300)).convert("L").resize((1600, 1200))) < 128
    pages = [Image.fromarray(p.astype(np.uint8)) for p in (parchment, parchment - 25 * writing)]
    assert [next(read_pages(saved(page, "JPEG"))).blank for page in pages] == [True, False]


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    content = saved(Image.new("L", (1, 1)), "PNG")
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (page_bytes()[:3000], "cut short"),
        (page_bytes(kind="PNG")[:600], "cut short"),
        (b"%PDF-1.4 nothing", "damaged PDF"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "is not JPEG"),
        (png_claiming(20_000, 16_000), "more than 300 megapixels"),
        (png_claiming(90_000, 90_000), "more than 300 megapixels"),
    ],
    ids=range(7),
)
def test_bad_images_are_refused_with_the_cause(content, cause):
    with pytest.raises(ImageError, match=cause):
        list(read_pages(content))


def test_a_scan_of_150_megapixels_is_taken():
    [scan] = read_pages(saved(Image.new("L", (15_000, 10_000), 200), "JPEG"))
    assert (scan.width, scan.height) == (15_000, 10_000)
