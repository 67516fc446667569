import io
import math
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import ExifTags, Image

from chartadate.errors import ChartadateError
from chartadate.store.files import cache_folder, image_path, save_image
from chartadate.workflows import tiles
from chartadate.workflows.tiles import OVERLAP, TILE, LostImageError, TiledImage
from tests.support.desks import scribble

WIDTH, HEIGHT = 4301, 1103


def gradient():
    """Red tells how far across a pixel is, and green how far down."""
    across, down = np.meshgrid(np.linspace(0, 255, WIDTH), np.linspace(0, 255, HEIGHT))
    return Image.fromarray(np.dstack([across, down, 0 * down]).astype(np.uint8))


@pytest.fixture(scope="module")
def sideways_jpeg():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.ImageDescription] = "Charter of 1342"
    content = io.BytesIO()
    lying = gradient().transpose(Image.Transpose.ROTATE_90)
    lying.save(content, "JPEG", exif=exif, comment="Charter of 1342", xmp=b"<x>Charter of 1342</x>")
    return content.getvalue()


@pytest.fixture
def scan(collection, sideways_jpeg):
    return TiledImage(collection, save_image(collection, sideways_jpeg), WIDTH, HEIGHT)


def opened(content):
    return Image.open(io.BytesIO(content))


def place_of(picture, x, y):
    """Where on the page a pixel came from, in shares."""
    return [value / 255 for value in picture.getpixel((x, y))[:2]]


def test_tiles_have_the_sizes_and_places_that_deep_zoom_expects(scan):
    assert scan.top_level == 13
    for level in range(14):
        width, height = (math.ceil(side / 2 ** (13 - level)) for side in (WIDTH, HEIGHT))
        column, row = (width - 1) // TILE, (height - 1) // TILE
        last = opened(scan.tile(level, column, row))
        left, top = (index * TILE - OVERLAP * bool(index) for index in (column, row))
        assert last.size == (width - left, height - top)
        if level > 9:
            assert place_of(last, 0, 0) == pytest.approx([left / width, top / height], abs=0.03)
        assert scan.tile(level, column + 1, row) is None
        assert scan.tile(level, column, row + 1) is None
    assert scan.tile(14, 0, 0) is None


def test_the_full_scan_is_cut_only_when_somebody_zooms_in(collection, scan):
    def cached():
        return sorted(path.suffixes[0] for path in cache_folder(collection).rglob("*.zip"))

    scan.tile(11, 0, 0)
    assert cached() == [".overview"]
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: scan.tile(13, 1, 0), range(4)))) == 1
    assert cached() == [".detail", ".overview"]


@pytest.mark.parametrize("longest", [100, 400, 2400])
def test_a_region_shows_that_part_of_the_page(scan, longest):
    picture = opened(scan.region((0.2, 0.5, 0.3, 0.5), longest))
    assert picture.width == pytest.approx(min(longest, 0.3 * WIDTH), abs=2)
    assert place_of(picture, 0, 0) == pytest.approx([0.2, 0.5], abs=0.03)
    corner = place_of(picture, picture.width - 1, picture.height - 1)
    assert corner == pytest.approx([0.5, 1], abs=0.03)


@pytest.mark.parametrize("region", [(2, 0, 1, 1), (0, 0, 0, 1), (0, 0, 1, -1), (math.nan, 0, 1, 1)])
def test_a_region_off_the_page_is_refused(scan, region):
    with pytest.raises(ChartadateError, match="does not lie on the page"):
        scan.region(region, 400)


def test_a_speck_of_a_region_is_still_a_picture(scan):
    assert opened(scan.region((1 - 1e-9, 0.5, 1, 1e-9), 400)).size == (1, 1)


def test_the_cache_keeps_to_its_cap_and_to_what_is_in_use(collection, monkeypatch):
    images = [
        TiledImage(collection, save_image(collection, scribble(str(n))), 480, 400)
        for n in range(40)
    ]
    size = len(images[0].whole(400))
    monkeypatch.setattr(tiles, "CACHE_BYTES", 10 * size)
    image_path(collection, images[0].image_hash).unlink()  # so it cannot be made again
    for image in images[1:]:
        cached = list(cache_folder(collection).rglob("*.jpg"))
        assert sum(path.stat().st_size for path in cached) < 11.5 * size
        for path in cached:  # a minute passes
            os.utime(path, (0, path.stat().st_mtime - 60))
        assert len(images[0].whole(400)) == size
        image.whole(400)
    assert len(cached) >= 8


def test_an_image_that_is_cut_short_is_called_damaged(collection, scan, sideways_jpeg):
    image_path(collection, scan.image_hash).write_bytes(sideways_jpeg[:5000])
    for ask in (lambda: scan.whole(200), lambda: scan.tile(13, 0, 0), scan.edges):
        with pytest.raises(LostImageError):
            ask()


def test_pictures_are_upright_and_say_nothing_of_the_charter(scan):
    assert opened(scan.whole(10**9)).width == 2400
    for content in (scan.whole(200), scan.tile(13, 0, 0), scan.region((0, 0, 0.5, 0.5), 200)):
        assert b"Charter of 1342" not in content
