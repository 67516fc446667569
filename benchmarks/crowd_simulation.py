"""A seeded SIMULATION of volunteers, on real texts and the real model's held-out posteriors.

python -m benchmarks.crowd_simulation CATALOGUE [--rows 800] [--seed 0]
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import click
from rapidfuzz.distance import Levenshtein

from chartadate.crowd.consensus import consensus
from chartadate.crowd.guesses import Guess, fuse_guesses
from chartadate.crowd.reliability import Skill, Trial, held_out_skills
from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import parse_date
from chartadate.dating.evidence import Evidence, Example
from chartadate.dating.training import train
from chartadate.text.plain import plain_text
from tests.support.catalogues import read_table

WORD_ERRORS = 0.1
MARGIN = 50
VOLUNTEERS = 50

Case = tuple[YearDistribution, YearRange]  # a held-out posterior and the true date


@dataclass(frozen=True)
class Crowd:
    guesses: int  # for each charter
    random_share: float = 0.0
    shared_error: int = 0  # everyone is off by this much, in the same direction for one charter
    known: bool = True  # whether skills are learned, each time from the other charters
    recipe: str = "default"


CROWDS = {
    "no guesses": Crowd(0),
    "1 honest guess": Crowd(1),
    "3 honest guesses": Crowd(3),
    "1 guess, a fifth at random": Crowd(1, random_share=0.2),
    "3 guesses, a fifth at random": Crowd(3, random_share=0.2),
    "3 guesses, a fifth at random, all newcomers": Crowd(3, random_share=0.2, known=False),
    "10 newcomers, all misled by 80 years": Crowd(10, shared_error=80, known=False),
    "paper's top-hat, 3 honest guesses": Crowd(3, recipe="paper"),
    "paper's top-hat, 3 guesses, a fifth at random": Crowd(3, random_share=0.2, recipe="paper"),
    "paper's top-hat, 10 guesses, all misled": Crowd(10, shared_error=80, recipe="paper"),
}


def read_charters(catalogue: Path, rows: int) -> list[tuple[str, YearRange]]:
    table = read_table(catalogue)
    text, date = (list(table.columns).index(name) for name in ("text", "date"))
    charters = [(str(row[text]), parse_date(str(row[date]))) for row in list(table.rows)[:rows]]
    return [(text, years) for text, years in charters if text and years and years.closed]


def held_out_cases(charters: Sequence[tuple[str, YearRange]]) -> list[Case]:
    examples = [
        Example(key, Evidence(plain_text(text)), years)
        for key, (text, years) in enumerate(charters)
    ]
    predictions = train(examples).predictions
    cases = [(predictions[row].posterior, years) for row, (_, years) in enumerate(charters)]
    return [(posterior, years) for posterior, years in cases if posterior]


def mistype(text: str, chance: random.Random) -> str:
    """Misread a letter, take one word for another, skip a word or add one; break lines anew."""
    words = text.split()
    typed = []
    for word in words:
        if chance.random() >= WORD_ERRORS:
            typed.append(word)
            continue
        at = chance.randrange(len(word))
        misread = word[:at] + chance.choice("aceimnorstu".replace(word[at], "")) + word[at + 1 :]
        other = chance.choice(words)
        typed += chance.choices([[misread], [other], [], [word, other]], [5, 1, 2, 2])[0]
    return "".join(word + ("\n" if chance.random() < 0.1 else " ") for word in typed)


def word_error_rates(texts: Sequence[str], seed: int) -> tuple[float, float]:
    """Of one transcription, and of the consensus of three."""
    chance = random.Random(seed)
    alone = together = words = 0
    for text in texts:
        versions = [mistype(text, chance) for _ in range(3)]
        alone += Levenshtein.distance(text.split(), versions[0].split())
        together += Levenshtein.distance(text.split(), consensus(versions).text.split())
        words += len(text.split())
    return alone / words, together / words


def simulate_guesses(truths: Sequence[YearRange], crowd: Crowd, seed: int) -> list[list[Guess]]:
    chance = random.Random(seed)
    first, last = min(t.middle for t in truths), max(t.middle for t in truths)
    trials: list[dict[int, Trial]] = [{} for _ in range(VOLUNTEERS)]
    for charter, truth in enumerate(truths):
        seeming = truth.middle + chance.choice((-1, 1)) * crowd.shared_error
        for volunteer in chance.sample(range(VOLUNTEERS), crowd.guesses):
            at_random = volunteer < crowd.random_share * VOLUNTEERS
            low, high = (first, last) if at_random else (seeming - MARGIN, seeming + MARGIN)
            year = round(chance.uniform(low, high))
            trials[volunteer][charter] = Trial(YearRange(year - MARGIN, year + MARGIN), truth)
    guesses: list[list[Guess]] = [[] for _ in truths]
    for own in trials:
        skills = held_out_skills(list(own.values())) if crowd.known else [Skill()] * len(own)
        for (charter, trial), skill in zip(own.items(), skills, strict=True):
            guesses[charter].append(Guess(trial.guess, skill))
    return guesses


def dating_errors(cases: Sequence[Case], crowd: Crowd, seed: int) -> tuple[float, float]:
    """The MSE of the fused estimates, and the share of true dates in their 90% intervals."""
    guesses = simulate_guesses([truth for _, truth in cases], crowd, seed)
    squares, held = [], []
    for (posterior, truth), own in zip(cases, guesses, strict=True):
        fused = fuse_guesses(posterior, own, crowd.recipe) or posterior
        squares.append((fused.median - truth.middle) ** 2)
        held.append(truth.middle in fused.interval(0.9))
    return mean(squares), mean(held)


@click.command(help=__doc__)
@click.argument("catalogue", type=click.Path(exists=True, path_type=Path))
@click.option("--rows", default=800, help="How many of the catalogue's first rows to use.")
@click.option("--seed", default=0)
def main(catalogue: Path, rows: int, seed: int) -> None:
    charters = read_charters(catalogue, rows)
    click.echo(f"Simulated volunteers on {len(charters)} real charters, seed {seed}\n")
    alone, together = word_error_rates([text for text, _ in charters], seed)
    click.echo(f"Word errors: {alone:.1%} in one transcription, {together:.1%} in a consensus of 3")
    cases = held_out_cases(charters)
    click.echo("\n| Simulated guesses | MSE | Inside the 90% interval |\n|---|---|---|")
    for name, crowd in CROWDS.items():
        mse, held = dating_errors(cases, crowd, seed)
        click.echo(f"| {name} | {mse:.0f} | {held:.0%} |")


if __name__ == "__main__":
    main()
