"""The pieces of writing that a palaeographer compares."""

from dataclasses import dataclass
from typing import NamedTuple

from chartadate.errors import ChartadateError

# Left, top, width and height, as shares of the page.
Box = tuple[float, float, float, float]
WHOLE_PAGE: Box = (0.0, 0.0, 1.0, 1.0)


class Sample(NamedTuple):
    """A region drawn on a charter, or with no region the whole charter."""

    charter_id: int
    region_id: int = 0


@dataclass(frozen=True, slots=True)
class Crop:
    """Part of one page."""

    image_hash: str
    box: Box = WHOLE_PAGE

    def __post_init__(self) -> None:
        x, y, width, height = self.box
        if not all(
            start >= 0 and size > 0 and start + size <= 1 + 1e-6
            for start, size in ((x, width), (y, height))
        ):
            raise ChartadateError("The marked area must lie within the page.")
