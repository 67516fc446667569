"""Whether estimates hold on bad copies, outside the dated years, with twins and other languages.

    python -m benchmarks.bluffing ../shared/data/norway/torn.csv --train 3000 --test 1000 \\
        --rows 9983 --period 1350 1450 --unlike ../shared/data/book-hands/charters.csv

Models learn from the first dated rows and date the last. A refused charter counts at the error of
the median year, and as outside its interval except where the table says "or refused".
"""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.copies import abbreviated, beginners_copy
from chartadate.dates.ranges import YearEstimate, YearRange
from chartadate.dates.spellings import parse_date
from chartadate.dating.evidence import LANGUAGE, Evidence, Example
from chartadate.dating.predictions import Predictions
from chartadate.dating.training import Trained, train
from chartadate.text.plain import plain_text
from tests.support.catalogues import read_table

FAR = 40
# The commonest small words tell these languages apart.
LANGUAGES = {
    "Scandinavian": "ok oc och ock oss at som sem til till",
    "Latin": "et in quod cum per nostre seu ac vel",
    "German": "vnde unde van dat vnd und to vnse daz",
}
chance = random.Random(0)
COPIES: dict[str, Callable[[str], str]] = {
    "As edited": str,
    "A beginner's copy, 5% of letters wrong": lambda text: beginners_copy(text, 0.05, chance),
    "A beginner's copy, 15% of letters wrong": lambda text: beginners_copy(text, 0.15, chance),
    "Abbreviations left standing": lambda text: abbreviated(text, 1, chance),
}


class Row(NamedTuple):
    year: int
    text: str


@dataclass(frozen=True)
class Scores:
    errors: np.ndarray
    inside: np.ndarray
    refused: np.ndarray
    closed: np.ndarray  # at both ends, and not too uncertain

    def __str__(self) -> str:
        return f"{self.errors.mean():.2f} | {self.inside.mean():.0%} | {self.refused.sum()}"

    @property
    def no_bluff(self) -> str:
        return f"{np.mean(self.inside | self.refused):.0%} of {len(self.inside)}"


def read_rows(path: Path) -> list[Row]:
    table = read_table(path)
    cells = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
    dated = ((parse_date(one["date"]), one["text"]) for one in cells if one["text"])
    return [Row(round(date.middle), text) for date, text in dated if date and date.closed]


def learn(rows: Sequence[Row]) -> Trained:
    return train(
        [
            Example(key, Evidence(plain_text(text)), YearRange(year, year))
            for key, (year, text) in enumerate(rows)
        ]
    )


def score(trained: Trained, rows: Sequence[Row], found: Predictions | None = None) -> Scores:
    found = found or trained.model.predict([Evidence(plain_text(row.text)) for row in rows])
    span, median = trained.spans[LANGUAGE], int(np.median([row.year for row in rows]))
    table = []
    for number, (year, _) in enumerate(rows):
        curve = found[number].posterior
        said = span.estimate(curve) if curve else YearEstimate(median, 0, 0, True)
        closed = None not in (said.low, said.high) and not said.too_uncertain
        table.append((abs(said.year - year), said.allows(year), not curve, closed))
    return Scores(*map(np.array, zip(*table, strict=True)))


def copied(rows: Sequence[Row], copy: Callable[[str], str]) -> list[Row]:
    return [Row(year, copy(text)) for year, text in rows]


def show_copies(learning: list[Row], test: list[Row]) -> None:
    click.echo("\n| Test text | Mean error | Inside 90% | Refused | Times the edited |")
    trained = learn(learning)
    found = {name: score(trained, copied(test, copy)) for name, copy in COPIES.items()}
    for name, scores in found.items():
        ratio = scores.errors.mean() / found["As edited"].errors.mean()
        click.echo(f"| {name} | {scores} | {ratio:.2f} |")


def show_typist(learning: list[Row], test: list[Row]) -> None:
    """The third quarter of the dated charters is typed by a beginner, in part or wholly."""
    low, high = np.percentile([row.year for row in learning], [50, 75])
    copy = COPIES["A beginner's copy, 15% of letters wrong"]
    within = [row for row in test if low <= row.year <= high]
    others = copied([row for row in test if not low <= row.year <= high], copy)
    click.echo(f"\n| Copies in {low:.0f}-{high:.0f} | Its editions | Others' copies |")
    for share in (0, 0.7, 1):
        typed = (low <= row.year <= high and chance.random() < share for row in learning)
        mixed = [copied([r], copy)[0] if bad else r for r, bad in zip(learning, typed, strict=True)]
        trained = learn(mixed)
        click.echo(f"| {share:.0%} | {score(trained, within)} | {score(trained, others)} |")


def show_outside(rows: list[Row], size: int, low: int, high: int) -> None:
    middle, third = (low + high) / 2, (high - low) / 3
    early, late = rows[: len(rows) * 2 // 3], rows[len(rows) * 2 // 3 :]
    trained = learn([row for row in early if low <= row.year <= high][:size])
    far = score(trained, [row for row in late if not low - FAR < row.year < high + FAR])
    central = score(trained, [row for row in late if abs(row.year - middle) <= third / 2])
    click.echo(f"\nLearned from {trained.spans[LANGUAGE]}.")
    click.echo(f"{FAR} years or more outside, inside the interval or refused: {far.no_bluff}")
    click.echo(f"The central third, with both ends: {central.closed.mean():.0%}")
    trained = learn([row for row in early if not low < row.year < high][:size])
    gap = score(trained, [row for row in late if low < row.year < high])
    click.echo(f"Learned from {trained.spans[LANGUAGE]}. In the gap: {gap.no_bluff}")


def show_twins(learning: list[Row], test: list[Row]) -> None:
    click.echo("\n| Each charter also | Claimed error | True error |")
    twins = {"cut to 80%": lambda text: text[: len(text) * 4 // 5], **COPIES}
    for name, copy in twins.items():
        trained = learn(doubled := learning + copied(learning, copy))
        claimed, true = score(trained, doubled, trained.predictions), score(trained, test)
        click.echo(f"| {name} | {claimed.errors.mean():.1f} | {true.errors.mean():.1f} |")


def language_of(row: Row) -> str:
    words = re.findall(r"\w+", row.text.lower())
    return max(LANGUAGES, key=lambda name: sum(map(words.count, LANGUAGES[name].split())))


def show_unlike(rows: list[Row], size: int, others: Sequence[Path]) -> None:
    by_language = {name: [r for r in rows if language_of(r) == name] for name in LANGUAGES}
    main = max(by_language, key=lambda name: len(by_language[name]))
    trained = learn(by_language.pop(main)[:size])
    click.echo(f"\n| Asked of a {main} model | Inside the interval or refused | Refused |")
    for name, asked in (by_language | {str(path): read_rows(path) for path in others}).items():
        if asked:
            scores = score(trained, asked)
            click.echo(f"| {name} | {scores.no_bluff} | {scores.refused.mean():.0%} |")


@click.command(help=__doc__)
@click.argument("catalogue", type=click.Path(exists=True, path_type=Path))
@click.option("--train", "size", default=3000, help="Learn from this many rows.")
@click.option("--test", "test_size", default=1000, help="Date this many rows at the end.")
@click.option("--rows", "count", type=int, help="Use only so many rows, to spare a test split.")
@click.option("--period", nargs=2, default=(1350, 1450), help="The dated years, and then the gap.")
@click.option("--unlike", multiple=True, type=Path, help="A catalogue in other languages.")
def main(
    catalogue: Path,
    size: int,
    test_size: int,
    count: int | None,
    period: tuple[int, int],
    unlike: list[Path],
) -> None:
    rows = read_rows(catalogue)[:count]
    learning, test = rows[:-test_size][:size], rows[-test_size:]
    show_copies(learning, test)
    show_typist(learning, test)
    show_outside(rows, size, *period)
    show_twins(learning[:800], test)
    show_unlike(rows, size, unlike)


if __name__ == "__main__":
    main()
