"""The time that every command, every page and a search take on a collection of a given size.

    python -m benchmarks.pages --charters 12000
    python -m benchmarks.pages --charters 12000 --catalogue ../shared/data/norway/charters.csv
    python -m benchmarks.pages --folder TRAINED_COLLECTION --only pages search

The charters are generated, unless a catalogue supplies the texts; a hundred generated ones have
images. A folder is filled on first use and kept. Commands are timed as whole processes. A page is
timed in Chromium from opening its address to the last change in what it shows: "first" is the
server's first drawing of it, and "again" the median of three more.
"""

import argparse
import csv
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path

import psutil
from playwright.sync_api import Page

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.practice.charters import generate_charters
from chartadate.store import charters
from chartadate.store.archive.listing import ListOrder
from chartadate.store.collection import DATABASE_NAME, Collection
from chartadate.store.files import image_path
from chartadate.text.phrases import parse_query
from chartadate.text.words import written_words
from chartadate.web.frame import MENU_ITEMS
from chartadate.workflows.archive.search import Search, find_charters, list_found, update_index
from tests.support.running import Portal, chromium, settle

PARTS = ("commands", "search", "pages")
EXPORTS = ("charters", "estimates", "posteriors", "outliers", "neighbours", "clusters")
REPEATS = 3
WATCH_CHANGES = """
window.changedAt = 0;
new MutationObserver((changes) => {
    if (changes.some((change) => change.target.closest?.('[data-testid=stMain]')))
        requestAnimationFrame(() => window.changedAt = performance.now());
}).observe(document, {childList: true, subtree: true});
"""


def row(name: str, *figures: str) -> None:
    print(f"{name:<44}" + "".join(f"{figure:>12}" for figure in figures), flush=True)


def real_texts(catalogue: Path) -> Iterator[CharterRecord]:
    with catalogue.open(encoding="utf-8", newline="") as file:
        for each in csv.DictReader(file):
            yield CharterRecord(each["id"], each["date"], each["text"], place=each.get("place", ""))


def write_catalogue(options: argparse.Namespace, scratch: Path) -> Path:
    photographed = generate_charters(min(options.photographed, options.charters), seed=1)
    source = options.catalogue
    texts = real_texts(source) if source else generate_charters(options.charters, 2, images=False)
    path = scratch / "charters.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "date", "text", "image", "language", "place", "hand"])
        for number, each in enumerate(islice(chain(photographed, texts), options.charters), 1):
            image = ""
            for content in each.images:
                assert isinstance(content, bytes)
                (scratch / (image := f"{number}.jpg")).write_bytes(content)
            writer.writerow(
                [f"C{number}", each.date, each.text, image, each.language, each.place, each.hand]
            )
    return path


def time_command(name: str, folder: Path, *arguments: object) -> None:
    command = [sys.executable, "-m", "chartadate", *map(str, arguments)]
    environment = os.environ | {"CHARTADATE_COLLECTION": str(folder)}
    start, memory = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, env=environment, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                memory = max(memory, process.memory_info().rss)
            time.sleep(0.01)
        row(name, f"{time.perf_counter() - start:.2f} s", f"{memory / 1e6:,.0f} MB")
        if process.returncode:
            output.seek(0)
            sys.exit(f"'{name}' failed:\n{output.read().decode()[-2000:]}")


def samples(collection: Collection) -> tuple[charters.Charter, str, charters.Page | None]:
    """A charter whose text is of median length, that text, and some charter's first page."""
    with collection.reading() as db:
        everyone = sorted(charters.list_charters(db), key=lambda charter: charter.text_length)
        usual = everyone[len(everyone) // 2]
        pages = next(iter(charters.pages_of(db).values()), [])
        return usual, charters.texts_of(db, [usual.id])[usual.id], next(iter(pages), None)


def time_commands(folder: Path, scratch: Path) -> None:
    with closing(Collection(folder)) as collection:
        _, text, page = samples(collection)
        image = page and image_path(collection, page.image_hash)
    (scratch / "text.txt").write_text(text, "utf-8")
    time_command("--help", folder, "--help")
    time_command("evaluate", folder, "evaluate")
    time_command("date --text", folder, "date", "--text", scratch / "text.txt")
    if image:
        time_command("date --image", folder, "date", "--image", image)
    for kind in EXPORTS if image else EXPORTS[:-2]:
        time_command(f"export {kind}", folder, "export", kind, scratch / f"export-{kind}.csv")
    time_command("user list", folder, "user", "list")
    time_command("backup", folder, "backup", scratch / "backup.zip")
    time_command("restore", scratch / "restored", "restore", scratch / "backup.zip")


def queries(text: str) -> dict[str, Search]:
    words = written_words(text)
    short, long = min(words, key=lambda word: abs(len(word) - 2)), max(words, key=len)
    phrase = '"' + " ".join(words[:3]) + '"'
    return {
        "everything": Search(),
        "a short word": Search(terms=parse_query(short)),
        "a short word, exact spelling": Search(terms=parse_query(short), exact=True),
        "a long word": Search(terms=parse_query(long)),
        "a phrase": Search(terms=parse_query(phrase)),
        "five words": Search(terms=parse_query(" ".join(words[3:8]))),
        "a beginning": Search(terms=parse_query(f"{long[:3]}*")),
        "one letter*": Search(terms=parse_query("a*")),
    }


def time_search(collection: Collection) -> None:
    """All matches in date order, and the first page of them with excerpts."""
    for name, selection in queries(samples(collection)[1]).items():
        seconds = []
        for _ in range(1 + REPEATS):
            start = time.perf_counter()
            found = find_charters(collection, OPERATOR, selection, ListOrder.EARLIEST)
            list_found(collection, OPERATOR, found[:25], selection)
            seconds.append(time.perf_counter() - start)
        report(f"{name} ({len(found):,} found)", seconds)


def report(name: str, seconds: list[float]) -> None:
    row(name, f"{seconds[0]:.2f} s", f"{statistics.median(seconds[1:]):.2f} s")


def seconds_to_draw(page: Page, since: float = 0) -> float:
    settle(page)
    page.wait_for_function("() => performance.now() - window.changedAt > 700")
    if page.locator("[data-testid=stMain]").get_by_text("Something went wrong").count():
        sys.exit(f"{page.url} failed.")
    return float(page.evaluate("window.changedAt") - since) / 1000


def time_click(page: Page, selector: str) -> float:
    page.evaluate("addEventListener('click', () => window.clickedAt = performance.now(), true)")
    page.locator(selector).first.click()
    page.wait_for_function("() => window.changedAt > window.clickedAt")
    return seconds_to_draw(page, page.evaluate("window.clickedAt"))


def time_pages(folder: Path) -> None:
    with Portal(folder) as portal, chromium() as browser:
        usual, text, scan = samples(portal.collection)
        views: dict[str, tuple[str, dict[str, str]]] = {
            name: ("" if name == "home" else name, {}) for name in MENU_ITEMS
        }
        views["charter"] = "charter", {"id": usual.reference}
        views["collection, searched"] = "collection", {"q": " ".join(written_words(text)[:2])}
        if scan:
            with portal.collection.reading() as db:
                [imaged] = charters.list_charters(db, [scan.charter_id])
            views["charter with an image"] = "charter", {"id": imaged.reference}
            views["compare"] = "compare", {"charter": imaged.reference}

        page = portal.visit(browser, Role.ARCHIVIST, "account")
        page.add_init_script(WATCH_CHANGES)

        def opened(path: str, **query: str) -> float:
            page.goto(portal.url(path, **query))
            return seconds_to_draw(page)

        for name, (path, query) in views.items():
            report(name, [opened(path, **query) for _ in range(1 + REPEATS)])

        def clicked(path: str, selector: str, **query: str) -> float:
            opened(path, **query)
            if path == "date_document":
                page.get_by_label("Text", exact=True).fill(text)
            return time_click(page, selector)

        charter = {"id": usual.reference}
        for name, path, selector, query in [
            ("click: open a charter", "collection", "a.in-portal", {}),
            ("click: a word's use", "charter", ".pickable .word", charter),
            ("click: similar wording", "charter", "role=tab[name='Similar wording']", charter),
            ("click: date a document", "date_document", "role=button[name='Date it']", {}),
        ]:
            report(name, [clicked(path, selector, **query) for _ in range(1 + REPEATS)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--charters", type=int, default=12_000)
    parser.add_argument("--photographed", type=int, default=100)
    parser.add_argument("--catalogue", type=Path, help="a CSV with id, date and text columns")
    parser.add_argument("--folder", type=Path, help="keep the collection here")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        folder = (options.folder or scratch / "collection").resolve()
        row("Command", "time", "memory")
        if not (folder / DATABASE_NAME).exists():
            catalogue = write_catalogue(options, scratch)
            time_command("import", folder, "import", catalogue)
            time_command("import, unchanged", folder, "import", catalogue)
            time_command("train", folder, "train")
        if "commands" in options.only:
            time_commands(folder, scratch)
        with closing(Collection(folder)) as collection:
            start = time.perf_counter()
            update_index(collection)
            row("search index, built in the background", f"{time.perf_counter() - start:.2f} s")
            if "search" in options.only:
                row("\nSearch", "first", "again")
                time_search(collection)
        if "pages" in options.only:
            row("\nPage", "first", "again")
            time_pages(folder)


if __name__ == "__main__":
    main()
