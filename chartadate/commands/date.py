"""`chartadate date`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chartadate.access.roles import OPERATOR
from chartadate.commands.common import collection_option, open_collection
from chartadate.errors import ChartadateError

if TYPE_CHECKING:
    from chartadate.dates.distribution import YearDistribution
    from chartadate.dates.ranges import YearEstimate

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command
@collection_option
@click.option("--text", type=FILE, metavar="FILE", help="A file with the transcription.")
@click.option("--image", type=FILE, metavar="FILE", multiple=True, help="Repeat for each page.")
@click.option("--guess", metavar="RANGE", help="Your rough date, such as 1350-1400 or 's. xiv'.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of sentences.")
def date(text: Path | None, image: tuple[Path, ...], guess: str | None, as_json: bool) -> None:
    """Date one charter from outside the collection."""
    if not (text or image or guess):
        raise click.UsageError("Give at least one of --text, --image and --guess.")

    from chartadate.formats.encodings import read_text
    from chartadate.workflows.dating.cases import date_document
    from chartadate.workflows.dating.estimate_rows import years_of
    from chartadate.workflows.dating.remarks import learned_from, remarks_on
    from chartadate.workflows.overview import overview

    try:
        transcription = read_text(text) if text else ""
    except ChartadateError as error:
        raise ChartadateError(f"{text}: {error}") from error
    collection, files = open_collection(), [(str(path), path.read_bytes()) for path in image]
    case = date_document(collection, OPERATOR, transcription, files, guess or "", limited=False)
    estimate, stated, practice = case.estimate, case.stated, overview(collection).practice
    assert estimate is not None
    posterior, years = estimate.posterior, estimate.years
    curves = estimate.prediction.curves
    experts = {name: years_of(curve, estimate.span) for name, curve in curves.items()}

    if as_json:
        answer = _figures(posterior, years) | {
            "no_basis": estimate.prediction.no_basis,
            "stated_year": stated and stated.year,
            "experts": {name: _figures(curves[name], own) for name, own in experts.items()},
            "caveats": estimate.caveats.names,
            "remarks": remarks_on(estimate),
            "dated_years": estimate.span and estimate.span.periods,
            "model": estimate.model.id,
            "practice": practice,
        }
        click.echo(json.dumps(answer, indent=2))
        return
    if practice:
        click.echo("This model knows only generated practice charters, not real ones.")
    if case.charter:
        click.echo(f"This is the collection's {case.charter.reference!r}, which is held out.")
    if estimate.prediction.no_basis:
        click.echo(f"The model gives no year: {estimate.prediction.no_basis}.")
    if years and years.too_uncertain:
        click.echo(f"{years}.")
    elif years and posterior:
        click.echo(f"Estimate: {years.year}, probably {years.likely}")
        click.echo(f"50% interval: {posterior.interval(0.5)}")
        click.echo(f"90% interval: {years.likely}")
    for name, own in experts.items():
        click.echo(f"  {name}: {own and own.year} ({own and own.likely})")
    for remark in [
        *remarks_on(estimate),
        f"The model learned from {learned_from(estimate.model)}.",
    ]:
        click.echo(remark)
    if stated:
        click.echo(f"The text itself states the year {stated.year}, which the model does not see.")


def _figures(curve: "YearDistribution | None", years: "YearEstimate | None") -> dict[str, Any]:
    names = ("estimate", "low50", "high50", "low90", "high90", "mean")
    if not (curve and years):
        return dict.fromkeys(names)
    figures = years.year, *curve.quantiles(0.25, 0.75), years.low, years.high, round(curve.mean, 1)
    return dict(zip(names, figures, strict=True))
