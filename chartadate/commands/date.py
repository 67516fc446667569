import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chartadate.commands.common import collection_option, open_collection
from chartadate.errors import ChartadateError

if TYPE_CHECKING:
    from chartadate.dates.distribution import YearDistribution

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("date")
@collection_option
@click.option("--text", type=FILE, metavar="FILE", help="A file with the transcription.")
@click.option("--image", type=FILE, metavar="FILE", multiple=True, help="Repeat for each page.")
@click.option("--guess", metavar="RANGE", help="Your rough date, such as 1350-1400 or 's. xiv'.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of sentences.")
def command(text: Path | None, image: tuple[Path, ...], guess: str | None, as_json: bool) -> None:
    """Date one charter from outside the collection."""
    if not (text or image or guess):
        raise click.UsageError("Give at least one of --text, --image and --guess.")

    from chartadate.crowd.guesses import Guess
    from chartadate.dates.spellings import parse_date
    from chartadate.dates.wording import describe
    from chartadate.features.text.stated_year import stated_year
    from chartadate.formats.text import read_text
    from chartadate.store.charters import is_practice
    from chartadate.workflows.estimates import estimate_evidence, required_run
    from chartadate.workflows.evidence import outside_evidence

    collection = open_collection()
    run = required_run(collection)
    years = parse_date(guess or "")
    transcription = _read(text, read_text) if text else ""
    pages = [page for path in image for page in _read(path, _pages)]
    evidence = outside_evidence(transcription, pages, run.recipe)
    estimate = estimate_evidence(collection, evidence, [Guess(years)] if years else [])
    posterior, stated = estimate.posterior, stated_year(transcription)
    with collection.reading() as db:
        practice = is_practice(db)

    if as_json:
        answer = _figures(posterior) | {
            "no_basis": estimate.prediction.no_basis,
            "stated_year": stated and stated.year,
            "experts": {name: _figures(c) for name, c in estimate.prediction.curves.items()},
            "model": run.id,
            "practice": practice,
        }
        click.echo(json.dumps(answer, indent=2))
        return
    if practice:
        click.echo("This model knows only generated practice charters, not real ones.")
    if estimate.prediction.no_basis:
        click.echo(f"The model gives no year: {estimate.prediction.no_basis}.")
    if posterior:
        click.echo(f"Estimate: {posterior.median}, {describe(posterior)}")
        click.echo(f"50% interval: {posterior.interval(0.5)}")
        click.echo(f"90% interval: {posterior.interval(0.9)}")
    for name, curve in estimate.prediction.curves.items():
        click.echo(f"  {name}: {curve.median} ({curve.interval(0.9)})")
    if stated:
        click.echo(f"The text itself states the year {stated.year}, which the model does not see.")


def _read(path: Path, reader: Callable[[Path], Any]) -> Any:
    try:
        return reader(path)
    except ChartadateError as error:
        raise ChartadateError(f"{path}: {error}") from error


def _pages(path: Path) -> list[bytes]:
    from chartadate.formats.scans import read_scans

    return [scan.content for scan in read_scans(path.read_bytes())]


def _figures(curve: "YearDistribution | None") -> dict[str, Any]:
    names = ("estimate", "low50", "high50", "low90", "high90")
    if curve is None:
        return dict.fromkeys((*names, "mean"))
    years = curve.quantiles(0.5, 0.25, 0.75, 0.05, 0.95)
    return dict(zip(names, years, strict=True)) | {"mean": round(curve.mean, 1)}
