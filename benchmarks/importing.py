"""Time and memory of `chartadate import`, `undo-import` and `export`, on generated files.

Run `python -m benchmarks.importing`. Each size is followed by a quarter of it, which shows
whether memory grows with the count.
"""

import csv
import io
import random
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from PIL import Image, ImageDraw

ROWS = 44_000
ROW_CHARACTERS = 1_140  # 50 MB in all
IMAGES = 1_000
IMAGE_SIZE = (3000, 2000)


def write_catalogue(path: Path, rows: int, later: int = 0) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghilmnoprstuæ", k=5)) for _ in range(50_000)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "date", "place", "shelf", "text"])
        for number in range(rows):
            year = chance.randint(1150, 1550) + later
            date = f"{year}-{chance.randint(1, 12):02}-{number % 28 + 1:02}"
            text = " ".join(chance.choices(words, k=ROW_CHARACTERS // 6))
            writer.writerow([f"C{number}", date, chance.choice(words[:200]), number // 50, text])


def write_images(folder: Path, count: int) -> None:
    """Copies of one photograph that differ in a trailing number, so each is decoded and saved."""
    width, height = IMAGE_SIZE
    grain = np.random.default_rng(0).normal(200, 5, (height, width))
    picture = Image.fromarray(grain.astype(np.uint8)).convert("RGB")
    for y in range(100, height - 100, 70):
        ImageDraw.Draw(picture).text((100, y), "omnibus hoc scriptum " * 6, "brown", font_size=44)
    photograph = io.BytesIO()
    picture.save(photograph, "JPEG", quality=75)
    folder.mkdir()
    for number in range(count):
        (folder / f"charter-{number}.jpg").write_bytes(photograph.getvalue() + b"%d" % number)


def measure(title: str, collection: Path, *arguments: object) -> None:
    command = [sys.executable, "-m", "chartadate", *map(str, arguments), "--collection", collection]
    started, peak, cpu = time.perf_counter(), 0, 0.0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{title} failed.")
    seconds = time.perf_counter() - started
    print(f"| {title} | {seconds:.1f} | {cpu:.1f} | {peak / 1e6:.0f} |", flush=True)


def megabytes(*paths: Path) -> str:
    return f"{sum(path.stat().st_size for path in paths) / 1e6:,.0f} MB"


def main() -> None:
    print("| Task | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for rows in (ROWS, ROWS // 4):
            write_catalogue(catalogue := folder / f"{rows}.csv", rows)
            title = f"Import {rows:,} rows of CSV ({megabytes(catalogue)})"
            measure(title, folder / f"rows-{rows}", "import", catalogue)
        texts = folder / f"rows-{ROWS}"
        measure(f"Import the {ROWS:,} rows again", texts, "import", folder / f"{ROWS}.csv")
        for ending in ("csv", "xlsx", "xml"):
            file = folder / f"export.{ending}"
            measure(f"Export them as .{ending}", texts, "export", "charters", file)
            if ending != "csv":
                measure(f"Import that .{ending}", folder / ending, "import", file)
        write_catalogue(revised := folder / "revised.csv", ROWS, later=1)
        measure(f"Import the {ROWS:,} rows with other dates", texts, "import", revised)
        measure("Undo that import", texts, "undo-import")
        for count in (IMAGES, IMAGES // 4):
            write_images(images := folder / f"images-{count}", count)
            title = f"Import {count:,} JPEGs of 6 megapixels ({megabytes(*images.iterdir())})"
            measure(title, folder / f"pages-{count}", "import", images)
        measure(
            f"Import the {IMAGES:,} again",
            folder / f"pages-{IMAGES}",
            "import",
            folder / f"images-{IMAGES}",
        )


if __name__ == "__main__":
    main()
