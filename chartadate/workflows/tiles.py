"""A page image at the sizes that a browser wants: whole, a region, or Deep Zoom tiles.

Tiles are cut on first use into two cached archives: the overview, which a JPEG yields without
being decoded in full, and the detail, which is made only when somebody zooms in. Once the
cache has reached its cap, what was used longest ago makes way.
"""

import io
import logging
import math
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zipfile import ZipFile

from PIL import Image

from chartadate.errors import ChartadateError
from chartadate.formats.images import ImageError, encoded, open_image
from chartadate.hands.samples import Box
from chartadate.store.charters import image_size
from chartadate.store.collection import Collection
from chartadate.store.files import cache_folder, charters_showing, image_path, replacing
from chartadate.workflows.dating.explaining import edge_picture

# Raise it whenever a file would decode to another picture.
TILES_VERSION = 2
TILE = 1022
OVERLAP = 1
OVERVIEW_LEVEL = 11  # level n is at most 2**n pixels a side
SIZES = (100, 200, 300, 400, 600, 800, 1200, 1600, 2400)
QUALITY = 85
OVERLAY_PIXELS = 2000
CACHE_BYTES = 2_000_000_000
# The cache is measured, and this share of it cleared, each time that as much has been added.
SLACK = 0.1

log = logging.getLogger(__name__)
_added: Counter[Path] = Counter()
_edge_picture = lru_cache(maxsize=16)(edge_picture)
# A 50-megapixel image takes 200 MB while it is cut.
_decoding = threading.Semaphore(2)
_file_locks = [threading.Lock() for _ in range(64)]


class LostImageError(ChartadateError):
    def __init__(self) -> None:
        # A volunteer must not learn whose it is.
        super().__init__("This photograph is missing or damaged. An archivist can import it again.")


def standard_size(longest: int) -> int:
    """Few sizes keep the cache small, whatever is asked for."""
    return next((size for size in SIZES if size >= longest), SIZES[-1])


@dataclass(frozen=True)
class TiledImage:
    collection: Collection
    image_hash: str
    width: int
    height: int

    @property
    def top_level(self) -> int:
        return (max(self.width, self.height) - 1).bit_length()

    def size_at(self, level: int) -> tuple[int, int]:
        scale = 2 ** (self.top_level - level)
        return math.ceil(self.width / scale), math.ceil(self.height / scale)

    def whole(self, longest: int) -> bytes:
        size = standard_size(longest)
        path = self._cached(f"{size}.jpg", lambda to: to.write_bytes(_jpeg(self._open(size))))
        return path.read_bytes()

    def tile(self, level: int, column: int, row: int) -> bytes | None:
        if level > self.top_level:
            return None
        width, height = self.size_at(level)
        if column * TILE >= width or row * TILE >= height:
            return None
        with ZipFile(self._archive(level)) as archive:
            return archive.read(f"{level}/{column}_{row}")

    def region(self, region: Box, longest: int) -> bytes:
        """The part of the page within x, y, width and height, given as shares of the page."""
        x, y, width, height = region
        box = (max(x, 0), max(y, 0), min(x + width, 1), min(y + height, 1))
        if not (box[0] < box[2] and box[1] < box[3]):
            raise ChartadateError("The region does not lie on the page.")
        return _cut_region(self, box, standard_size(longest))

    def edges(self) -> bytes:
        """With the edges of its pen strokes drawn in."""
        with self._original() as path:
            return _edge_picture(path, OVERLAY_PIXELS)

    def _open(self, longest: int) -> Image.Image:
        with self._original() as path:
            return open_image(path, longest)

    @contextmanager
    def _original(self) -> Iterator[Path]:
        try:
            yield image_path(self.collection, self.image_hash)
        except (FileNotFoundError, ImageError) as error:
            charters = self.collection.read(charters_showing, self.image_hash)
            log.warning("A photograph of %r is missing or damaged.", ", ".join(charters))
            raise LostImageError from error

    def _archive(self, level: int) -> Path:
        if level <= OVERVIEW_LEVEL:
            name, levels = "overview.zip", range(min(self.top_level, OVERVIEW_LEVEL), -1, -1)
        else:
            name, levels = "detail.zip", range(self.top_level, OVERVIEW_LEVEL, -1)
        return self._cached(name, lambda path: self._cut_tiles(levels, path))

    def _cut_tiles(self, levels: range, path: Path) -> None:
        size = self.size_at(levels[0])
        picture = self._open(max(size))
        if picture.size != size:
            picture = picture.resize(size)
        with ZipFile(path, "w") as archive:
            for level in levels:
                for column, row, box in _tiles_within((0, 0, *picture.size), picture.size):
                    archive.writestr(f"{level}/{column}_{row}", _jpeg(picture.crop(box)))
                picture = picture.reduce(2)

    def _cached(self, name: str, write: Callable[[Path], object]) -> Path:
        folder = cache_folder(self.collection) / "tiles" / self.image_hash[:2]
        path = folder / f"{self.image_hash}-{TILES_VERSION}.{name}"
        with suppress(OSError):
            os.utime(path)  # marks it as used
            return path
        with _file_locks[hash(path) % len(_file_locks)]:
            if not path.exists():
                if _added[self.collection.folder] > SLACK * CACHE_BYTES:
                    trim_tiles(self.collection)
                with _decoding, replacing(path) as scratch:
                    write(scratch)
                _added[self.collection.folder] += path.stat().st_size
        return path


def trim_tiles(collection: Collection) -> None:
    _added[collection.folder] = 0
    cached = []
    for path in (cache_folder(collection) / "tiles").glob("*/*"):
        with suppress(FileNotFoundError):
            status = path.stat()
            cached.append((status.st_mtime_ns, status.st_size, path))
    room = (1 - SLACK) * CACHE_BYTES
    for _, size, path in sorted(cached, reverse=True):
        room -= size
        if room < 0:
            with suppress(OSError):  # Windows keeps a file that is open
                path.unlink()


def _tiles_within(
    box: tuple[int, int, int, int], size: tuple[int, int]
) -> Iterator[tuple[int, int, tuple[int, int, int, int]]]:
    """The column, row and pixel box of each tile that `box` touches in a level of this size."""
    for row in range(box[1] // TILE, math.ceil(box[3] / TILE)):
        for column in range(box[0] // TILE, math.ceil(box[2] / TILE)):
            left, top = max(column * TILE - OVERLAP, 0), max(row * TILE - OVERLAP, 0)
            right = min((column + 1) * TILE + OVERLAP, size[0])
            bottom = min((row + 1) * TILE + OVERLAP, size[1])
            yield column, row, (left, top, right, bottom)


@lru_cache(maxsize=256)
def _cut_region(image: TiledImage, shares: Box, longest: int) -> bytes:
    """Piece a region together from the coarsest tiles that are fine enough."""
    left, top, right, bottom = shares
    pixels = max((right - left) * image.width, (bottom - top) * image.height)
    level = image.top_level - int(math.log2(max(pixels / longest, 1)))
    width, height = size = image.size_at(level)
    x, y = min(int(left * width), width - 1), min(int(top * height), height - 1)
    box = (x, y, max(math.ceil(right * width), x + 1), max(math.ceil(bottom * height), y + 1))
    picture = Image.new("RGB", (box[2] - x, box[3] - y))
    for column, row, place in _tiles_within(box, size):
        with Image.open(io.BytesIO(image.tile(level, column, row) or b"")) as tile:
            picture.paste(tile, (place[0] - x, place[1] - y))
    picture.thumbnail((longest, longest))
    return _jpeg(picture)


def _jpeg(picture: Image.Image) -> bytes:
    # The file's own comment, which may name its date, would otherwise be copied.
    return encoded(picture, "JPEG", quality=QUALITY, comment=b"")


def find_image(collection: Collection, image_hash: str) -> TiledImage | None:
    """None unless some charter has this image."""
    size = collection.read(image_size, image_hash)
    return TiledImage(collection, image_hash, *size) if size else None
