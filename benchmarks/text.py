"""How well years are masked and read in a catalogue's texts, and how quickly.

python -m benchmarks.text CATALOGUE [--skip 9983]
"""

import re
import time
from pathlib import Path

import click

from chartadate.dates.spellings import parse_date
from chartadate.text.clause.stated_year import stated_year
from chartadate.text.plain import plain_text
from tests.support.catalogues import read_table

# Finds centuries without the help of the code that is being measured.
CENTURY = re.compile(
    r"\b(?P<roman>m(?:illesimo)?[o. ]*)(?:c{2,4}|cd|d(?=o?[ .]*[xlv][xlvij]*o?\b))"
    r"|\b(?P<digits>1)[2-5](?=\d\d)|(?P<latin>)(?:ducent|trecent|quadringent|quingent)(?=esimo)",
    re.IGNORECASE,
)
OTHER_SPELLINGS = ("1287", "Mº ccº lxxxº vijº", "millesimo ducentesimo octogesimo septimo")


def other_century(found: re.Match[str]) -> str:
    if found["digits"]:
        return "16"
    return found["roman"] + "dc" if found["roman"] else "sexcent"


@click.command(help=__doc__)
@click.argument("catalogue", type=click.Path(exists=True, path_type=Path))
@click.option("--skip", default=0, help="Leave out this many rows at the start.")
def main(catalogue: Path, skip: int) -> None:
    table = read_table(catalogue)
    rows = [dict(zip(table.columns, map(str, row), strict=True)) for row in table.rows][skip:]
    texts = [row["text"] for row in rows]

    started = time.process_time()
    plain = [plain_text(text) for text in texts]
    seconds = time.process_time() - started
    click.echo(f"Cleaned {sum(map(len, texts)) / 1e6:.1f} million characters in {seconds:.1f} s")

    moved = [
        (CENTURY.sub(other_century, text), text, was)
        for text, was in zip(texts, plain, strict=True)
    ]
    same = [plain_text(new) == was for new, text, was in moved if new != text]
    click.echo(f"Another century: {sum(same)} of {len(same)} plain texts unchanged")

    stated = [(at, year) for at, text in enumerate(texts) if (year := stated_year(text))]
    same = [
        all(
            plain_text(texts[at][: year.start] + spelling + texts[at][year.end :]) == plain[at]
            for spelling in OTHER_SPELLINGS
        )
        for at, year in stated
    ]
    click.echo(f"Another year in three spellings: {sum(same)} of {len(same)} unchanged")

    right = [year.year in date for at, year in stated if (date := parse_date(rows[at]["date"]))]
    click.echo(f"Stated year: read in {len(stated)} of {len(texts)}; {sum(right)} as catalogued")


if __name__ == "__main__":
    main()
