"""A IIIF image service that gives what its compliance level and info.json promise, and no more."""

import io
import math
import re

import numpy as np
from PIL import Image

from chartadate.store.files import image_path
from tests.support.archive_server import Archive
from tests.support.catalogues import held

# Red grows to the right and green downwards, so that any part tells where it lay.
_RAMP = Image.linear_gradient("L")
_MAP = Image.merge(
    "RGB", [_RAMP.transpose(Image.Transpose.TRANSPOSE), _RAMP, _RAMP.point([0] * 256)]
)


def map_bytes(size, shares=(0, 0, 1, 1)):
    file = io.BytesIO()
    part = _MAP.resize(size, Image.Resampling.NEAREST, [256 * share for share in shares])
    part.save(file, "JPEG", quality=95)
    return file.getvalue()


def stored_pages(collection):
    hashes = [page for charter in held(collection).values() for page in charter["hashes"]]
    return [Image.open(io.BytesIO(image_path(collection, h).read_bytes())) for h in hashes]


def shows(picture, shares=(0, 0, 1, 1)):
    """Whether every part of a picture is where it belongs within these edges of the map."""
    expected = Image.open(io.BytesIO(map_bytes(picture.size, shares)))
    found, expected = (np.asarray(p.resize((60, 60)), dtype=int) for p in (picture, expected))
    return np.abs(found - expected).max() <= 5


class Service:
    def __init__(self, size, version=3, level=1, sizes=(), tiles=None, lacks=(), **maxima):
        """`tiles` is a side and its scale factors. `lacks` has sizes refused against the rules."""
        self.size, self.version, self.level = size, version, level
        self.sizes, self.tiles, self.lacks, self.maxima = sizes, tiles, lacks, maxima

    def reference(self, address):
        if self.version == 3:
            return {"id": address, "type": "ImageService3", "profile": f"level{self.level}"}
        return {"@id": address, "profile": f"http://iiif.io/api/image/2/level{self.level}.json"}

    def information(self, address):
        found = self.reference(address) | dict(zip(("width", "height"), self.size, strict=True))
        found["@context"] = f"http://iiif.io/api/image/{self.version}/context.json"
        found["sizes"] = [{"width": w, "height": h} for w, h in self.sizes]
        if self.tiles:
            found["tiles"] = [{"width": self.tiles[0], "scaleFactors": self.tiles[1]}]
        if self.version == 3:
            return found | self.maxima
        return found | {"profile": [found["profile"], self.maxima]}

    def allows(self, w, h):
        widest = self.maxima.get("maxWidth", math.inf)
        tallest = self.maxima.get("maxHeight", widest)
        return 0 < w <= widest and 0 < h <= tallest and w * h <= self.maxima.get("maxArea", w * h)

    def files(self):
        """The regions and sizes of a level 0 service, by the specification's own arithmetic."""
        width, height = self.size
        whole = "max" if self.version == 3 else "full"
        found = {("full", whole), *(("full", f"{w},{h}") for w, h in self.sizes)}
        side, factors = self.tiles or (0, [])
        for s in factors:
            for x in range(0, width, side * s):
                for y in range(0, height, side * s):
                    w, h = min(side * s, width - x), min(side * s, height - y)
                    region = "full" if (w, h) == self.size else f"{x},{y},{w},{h}"
                    tall = (h + s - 1) // s if self.version == 3 else ""
                    found.add((region, f"{(w + s - 1) // s},{tall}"))
        return found

    def cut(self, region, size):
        """The size and the edges of the answer, or None for a refusal."""
        width, height = self.size
        if size in self.lacks or (self.level == 0 and (region, size) not in self.files()):
            return None
        x, y, w, h = (0, 0, width, height) if region == "full" else map(int, region.split(","))
        if size == "max":
            across = next(n for n in range(w, 0, -1) if self.allows(n, math.ceil(n * h / w)))
        elif size == "full" and self.version == 2:
            across = w
        elif re.fullmatch(r"\d+,", size) or (
            re.fullmatch(r"\d+,\d+", size) and (self.version, self.level) != (2, 1)
        ):
            across = int(size.partition(",")[0])
        else:
            return None
        down = int(size.partition(",")[2] or max(1, round(across * h / w)))
        if across > w or x + w > width or y + h > height or not self.allows(across, down):
            return None
        return (across, down), (x / width, y / height, (x + w) / width, (y + h) / height)


class ImageArchive(Archive):
    def __init__(self):
        super().__init__()
        self.services, self.refused = {}, []

    def add_service(self, service, given="full/200,/0", name="p", **more):
        """A canvas's image, by default with a thumbnail's address."""
        self.services[name] = service
        address = f"{self.address}/{name}"
        self.files[f"/{name}/full/200,/0/default.jpg"] = map_bytes((200, 150))
        image = {"id": f"{address}/{given}/default.jpg", "type": "Image"}
        return image | {"service": [service.reference(address)]} | more

    def answer(self, path):
        name, *parameters = path[1:].split("/")
        if path in self.files or not (service := self.services.get(name)):
            return super().answer(path)
        if parameters == ["info.json"]:
            self.files[path] = service.information(f"{self.address}/{name}")
            return super().answer(path)
        if parameters[2:] == ["0", "default.jpg"] and (cut := service.cut(*parameters[:2])):
            return 200, {}, map_bytes(*cut)
        self.refused.append(path)
        return 400 if service.level else 404, {}, b""
