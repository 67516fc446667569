"""One page from what a service has sent: tiles joined, and the picture cut, shrunk and turned."""

import math
from collections.abc import Iterable

from PIL import Image, ImageOps

from chartadate.formats import images
from chartadate.formats.iiif.image_service import Plan, best_scale
from chartadate.formats.iiif.regions import Box
from chartadate.formats.records import CanvasImage


def size_of(content: bytes) -> tuple[int, int]:
    with images.decoding(content) as image:
        return images.upright_size(image)


def joined(plan: Plan, contents: Iterable[bytes]) -> Image.Image:
    whole = plan.box

    def at(x: int, y: int) -> tuple[int, int]:
        return math.ceil((x - whole.left) * plan.scale), math.ceil((y - whole.top) * plan.scale)

    picture = Image.new("RGB", at(whole.right, whole.bottom))
    for (_, box), content in zip(plan.pieces, contents, strict=True):
        (left, top), (right, bottom) = at(box.left, box.top), at(box.right, box.bottom)
        size = max(1, right - left), max(1, bottom - top)
        picture.paste(images.open_image(content).resize(size), (left, top))
    return picture


def as_page(sent: bytes | Image.Image, shown: Box, box: Box, image: CanvasImage) -> bytes:
    """`box` out of a picture that shows `shown`. A file that needs nothing keeps its bytes."""
    width, height = size_of(sent) if isinstance(sent, bytes) else sent.size
    across, down = width / shown.width, height / shown.height
    left, top = round((box.left - shown.left) * across), round((box.top - shown.top) * down)
    right, bottom = round((box.right - shown.left) * across), round((box.bottom - shown.top) * down)
    kept = Box(left, top, max(right, left + 1), max(bottom, top + 1))
    scale = best_scale(kept) if image.service else 1
    if isinstance(sent, bytes):
        if shown == box and scale == 1 and not (image.rotation or image.mirrored):
            return sent
        sent = images.open_image(sent)
    picture = sent.crop(kept) if kept != (0, 0, width, height) else sent
    if scale < 1:
        size = max(1, round(kept.width * scale)), max(1, math.floor(kept.height * scale))
        picture = picture.resize(size, Image.Resampling.LANCZOS)
    if image.mirrored:
        picture = ImageOps.mirror(picture)
    if image.rotation:
        picture = picture.rotate(
            -image.rotation, Image.Resampling.BICUBIC, expand=True, fillcolor="white"
        )
    try:
        return images.encoded(picture, "JPEG", quality=95)
    except OSError as error:
        raise images.ImageError("is too long to be saved once it is cut or turned") from error
