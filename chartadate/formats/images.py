"""Image files as upright pictures."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps


def open_image(source: Path | bytes, longest: int | None = None) -> Image.Image:
    """The picture upright, in 8-bit RGB or grey, shrunk to at most `longest` pixels a side."""
    with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as image:
        if longest:
            image.thumbnail((longest, longest))
        return ImageOps.exif_transpose(image).convert("RGB")


def read_grey(source: Path | bytes, longest: int | None = None) -> NDArray[np.uint8]:
    return np.asarray(open_image(source, longest).convert("L"))
