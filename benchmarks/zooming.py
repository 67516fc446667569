"""Processor time to serve a 50-megapixel scan: `python -m benchmarks.zooming`."""

import io
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from chartadate.practice.charters import generate_charters
from chartadate.store.collection import Collection
from chartadate.store.files import save_image
from chartadate.workflows.tiles import TiledImage

SIZE = (8660, 5774)
STEPS = {
    "First thumbnail": lambda scan: scan.whole(400),
    "First tile of the overview": lambda scan: scan.tile(10, 0, 0),
    "First tile at full size": lambda scan: scan.tile(scan.top_level, 3, 2),
    "Any later tile": lambda scan: scan.tile(scan.top_level, 4, 4),
    "A region": lambda scan: scan.region((0.3, 0.3, 0.2, 0.1), 800),
}


def grainy_page() -> Image.Image:
    page = Image.open(io.BytesIO(next(generate_charters(1)).images[0])).resize(SIZE)
    grain = np.random.default_rng(0).integers(0, 256, SIZE[::-1], np.uint8)
    return Image.blend(page.convert("RGB"), Image.fromarray(grain).convert("RGB"), 0.05)


def main() -> None:
    page = grainy_page()
    print("| Milliseconds |", " | ".join(STEPS), "|\n|---|" + "--:|" * len(STEPS))
    with tempfile.TemporaryDirectory() as folder, closing(Collection(Path(folder))) as collection:
        for kind in ("JPEG", "TIFF"):
            content = io.BytesIO()
            page.save(content, kind, **({"quality": 90} if kind == "JPEG" else {}))
            scan = TiledImage(collection, save_image(collection, content.getvalue()), *SIZE)
            cells = [f"{kind}, {content.tell() / 1e6:.0f} MB"]
            for step in STEPS.values():
                started = time.process_time()
                step(scan)
                cells.append(f"{1000 * (time.process_time() - started):,.0f}")
            print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
