"""How well hands are matched in a catalogue whose `hand` column is known. Only images are used.

python -m benchmarks.hands ranking CATALOGUE [--column group]
python -m benchmarks.hands words CATALOGUE [--column group] [--among CATALOGUE] [--half odd]
python -m benchmarks.hands stokes CATALOGUE
python -m benchmarks.hands speed CATALOGUE
"""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from benchmarks.scans import first_pages, imaged_rows, rescanned
from chartadate.arrays import Grey
from chartadate.hands.likeness import Likeness, likeness_of
from chartadate.hands.matching import HandSpace
from chartadate.hands.measures import distance_matrices, stokes_measures
from chartadate.image.facts import PageFacts, PageFeatures, facts_of, page_problem
from chartadate.image.features import measure_page
from chartadate.vectors import cosine_distances, neighbours

catalogue_argument = click.argument("catalogue", type=click.Path(exists=True, path_type=Path))
column_option = click.option("--column", default="hand", help="It holds the right answer.")


def hands_of(catalogue: Path, column: str = "hand") -> NDArray[np.str_]:
    """A page with an empty cell matches no other."""
    return np.array([row[column] or f"unknown {row['id']}" for row in imaged_rows(catalogue)])


def hits(distances: NDArray, hands: NDArray) -> NDArray[np.bool_]:
    """For each page, whether each other page is in its hand, nearest first."""
    order = np.where(np.eye(len(hands)), np.inf, distances).argsort(axis=1)[:, :-1]
    return hands[order] == hands[:, None]


def scores(found: NDArray[np.bool_]) -> str:
    found = found[found.any(axis=1)]
    precision = found.cumsum(axis=1) / np.arange(1, found.shape[1] + 1)
    average = (precision * found).sum(axis=1) / found.sum(axis=1)
    return f"top-1 {found[:, 0].mean():.1%}, mAP {average.mean():.1%}"


def count_words(
    space: HandSpace,
    charters: int,
    hands: NDArray,
    ones: Sequence[PageFeatures],
    others: Sequence[PageFeatures],
) -> Counter[tuple[bool, Likeness]]:
    """Over pairs of different pages, by whether they are in one hand and what they are called."""
    distances = cosine_distances(*(space.transform([[p] for p in side]) for side in (ones, others)))
    return Counter(
        (bool(hands[a] == hands[b]), likeness_of([ones[a]], [others[b]], distances[a, b], charters))
        for a, b in combinations(range(len(hands)), 2)
        if not (page_problem(ones[a]) or page_problem(others[b]))
    )


def report_words(name: str, counts: Iterable[Counter[tuple[bool, Likeness]]]) -> None:
    total = sum(counts, Counter())
    click.echo(name)
    for same, kind in ((True, "one hand"), (False, "two hands")):
        if pairs := sum(total[same, word] for word in Likeness):
            shares = (f"{word.name.lower()} {total[same, word] / pairs:.2%}" for word in Likeness)
            click.echo(f"  {pairs:6,} pairs in {kind:9}: {', '.join(shares)}")


def lines_of(grey: Grey, facts: PageFacts, lines: float, width: float) -> Grey:
    """A crop from the middle of the writing; its width, too, is in line pitches."""
    y, x = facts.centre_y * grey.shape[0], facts.centre_x * grey.shape[1]
    down, across = lines * facts.pitch / 2, width * facts.pitch / 2
    return grey[max(0, int(y - down)) : int(y + down), max(0, int(x - across)) : int(x + across)]


def all_distances(samples: Sequence[Grey], space: HandSpace) -> dict[str, NDArray]:
    matrices = distance_matrices([stokes_measures(grey) for grey in samples])
    vectors = space.transform([[measure_page(grey)] for grey in samples])
    return matrices | {"Default ranking": cosine_distances(vectors, vectors)}


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command(help="Whether each page's nearest page is in its own hand.")
@catalogue_argument
@column_option
def ranking(catalogue: Path, column: str) -> None:
    hands = hands_of(catalogue, column)
    halves = np.unique(hands, return_inverse=True)[1] % 2 == 0
    plain, mixed, measures = [], [], []
    for row, grey in enumerate(first_pages(catalogue)):
        plain.append([measure_page(grey)])
        mixed.append([measure_page(rescanned(grey, 0.7, quality=60))] if row % 2 else plain[-1])
        measures.append(stokes_measures(grey))
    for name, charters in (("every other page at 70%, quality 60", mixed), ("as scanned", plain)):
        vectors = HandSpace.fit(charters).transform(charters)
        found = hits(cosine_distances(vectors, vectors), hands)
        click.echo(f"{name}: {scores(found)}")
        click.echo(f"  even hands {scores(found[halves])}; odd hands {scores(found[~halves])}")
    for name, matrix in distance_matrices(measures).items():
        click.echo(f"{name}, chi-square: {scores(hits(matrix, hands))}")


@main.command(help="What pairs of pages and of regions are called: likely, possible or unlikely.")
@catalogue_argument
@column_option
@click.option("--among", type=click.Path(exists=True, path_type=Path), help="Other pages to add.")
@click.option("--half", type=click.Choice(["even", "odd"]), help="The limits were set on even.")
def words(catalogue: Path, column: str, among: Path | None, half: str | None) -> None:
    hands = hands_of(catalogue, column)
    odd = np.unique(hands, return_inverse=True)[1] % 2 == 1
    wanted = odd == (half == "odd") if half else np.ones(len(hands), bool)
    greys = [grey for grey, keep in zip(first_pages(catalogue), wanted, strict=True) if keep]
    hands, pages = hands[wanted], list(map(measure_page, greys))

    def regions(lines: int, width: int) -> list[PageFeatures]:
        both = zip(greys, map(facts_of, pages), strict=True)
        return [measure_page(lines_of(grey, facts, lines, width)) for grey, facts in both]

    ten, five, three = regions(10, 16), regions(5, 16), regions(3, 12)
    kinds = {
        "whole pages": (pages, pages),
        "one at 70%, quality 60": (pages, [measure_page(rescanned(g, 0.7, 60)) for g in greys]),
        "five lines against a page": (five, pages),
        "ten lines each": (ten, ten),
        "five lines each": (five, five),
        "three short lines each": (three, three),
    }
    settings = {"alone": pages}
    if among:
        settings[f"among {among.parent.name}"] = [*pages, *map(measure_page, first_pages(among))]
    for setting, everything in settings.items():
        space = HandSpace.fit([[page] for page in everything])
        for kind, sides in kinds.items():
            report_words(f"{setting}: {kind}", [count_words(space, len(everything), hands, *sides)])

    # Runs of neighbouring rows, so that small collections have pairs in one hand too.
    for size in (2, 6, 12):
        counts = []
        for start in range(len(pages) - size + 1):
            some, own = pages[start : start + size], hands[start : start + size]
            counts.append(count_words(HandSpace.fit([[p] for p in some]), size, own, some, some))
        report_words(f"collections of {size} pages", counts)


@main.command(help="The paper's three tests, on a crop of every page.")
@catalogue_argument
def stokes(catalogue: Path) -> None:
    hands, greys = hands_of(catalogue), list(first_pages(catalogue))
    pages = [measure_page(grey) for grey in greys]
    space = HandSpace.fit([[page] for page in pages])
    small, large = (
        [lines_of(grey, facts_of(page), lines, 16) for grey, page in zip(greys, pages, strict=True)]
        for lines in (5, 10)
    )
    kinds = {"five lines": small, "ten lines": large}
    kinds |= {f"size x{size}": [rescanned(crop, size) for crop in small] for size in (0.7, 2)}
    click.echo(f"Of {len(hands)} crops, those whose nearest five-line crop of another page is in")
    click.echo("the same hand (and the distance to its own page's, over the median between hands)")
    for kind, crops in kinds.items():
        click.echo(kind)
        votes = np.zeros(len(hands))
        for name, matrix in all_distances([*crops, *small], space).items():
            across = matrix[: len(hands), len(hands) :]
            right = hits(across, hands)[:, 0]
            own = np.median(across.diagonal()) / np.median(across[hands[:, None] != hands])
            click.echo(f"  {name}: {right.sum()} ({own:.2f})")
            if name != "Default ranking":
                votes += right
        click.echo(f"  Vote of the five: {(votes >= 3).sum()}")


@main.command(help="Times for 10,000 pages, made by repeating the catalogue's.")
@catalogue_argument
def speed(catalogue: Path) -> None:
    pages = [[measure_page(grey)] for grey in first_pages(catalogue)]
    charters = [pages[row % len(pages)] for row in range(10_000)]
    clock = [time.perf_counter()]

    def lap(name: str) -> None:
        clock.append(time.perf_counter())
        click.echo(f"{name}: {clock[-1] - clock[-2]:.3f} s")

    space = HandSpace.fit(charters)
    lap("fit")
    vectors = space.transform(charters)
    lap("transform all")
    cosine_distances(space.transform(pages[:1])[0], vectors).argsort()
    lap("one query")
    neighbours(vectors, 10)
    lap("every page's ten nearest")


if __name__ == "__main__":
    main()
