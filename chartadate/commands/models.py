"""`chartadate train` and `evaluate`"""

import json
from typing import TYPE_CHECKING, Any

import click

from chartadate.access.roles import OPERATOR
from chartadate.commands.common import collection_option, open_collection, progress_line

if TYPE_CHECKING:
    from chartadate.store.dating.models import StoredModel


@click.command
@collection_option
@click.option(
    "--recipe",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="'paper' is the slower, less accurate method of Wahlberg, Mårtensson and Brun (2016).",
)
def train(recipe: str) -> None:
    """Train a model, evaluate it and date every charter."""
    from chartadate.workflows.dating.evaluation import evaluation_report
    from chartadate.workflows.dating.training import train_collection

    collection = open_collection()
    with progress_line() as progress:
        model = train_collection(collection, OPERATOR, recipe, progress)
    _print_errors(model, evaluation_report(collection))


@click.command
@collection_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def evaluate(as_json: bool) -> None:
    """Show the current model's errors on held-out charters."""
    from chartadate.workflows.dating.estimates import refresh_estimates
    from chartadate.workflows.dating.evaluation import evaluation_report
    from chartadate.workflows.dating.models import required_model

    collection = open_collection()
    refresh_estimates(collection)
    report = evaluation_report(collection)
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        _print_errors(required_model(collection), report)


def _print_errors(model: "StoredModel", report: dict[str, Any]) -> None:
    from chartadate.workflows.dating.remarks import about_lost_images, learned_from

    click.echo(f"Model {model.id} ({model.recipe} recipe) learned from {learned_from(model)}.")
    if report["lost_images"]:
        click.echo("".join(filter(str.isprintable, about_lost_images(report["lost_images"]))))
    if report["practice"]:
        click.echo("These are generated practice charters: the figures say nothing of accuracy.")
    if report["changed_since"]:
        click.echo(f"Charters added or changed since: {report['changed_since']:,}.")
    if not report["errors"]:
        click.echo("No dated charter has a held-out estimate, so there are no errors to show.")
        return
    width = max(len(row["estimator"]) for row in report["errors"])
    click.echo("\nErrors in years, each charter dated without learning from it:\n")
    click.echo(f"{'':{width}}  Charters     P25     P50     P75    Mean      MSE")
    for row in report["errors"]:
        years = "".join(f"{row[name]:8.1f}" for name in ("p25", "p50", "p75", "mean"))
        click.echo(f"{row['estimator']:{width}}{row['count']:10,}{years}{row['mse']:9,.0f}")
    click.echo(f"\nThe 90% intervals hold {report['coverage90']:.0%} of the catalogue's dates.")
    click.echo(f"Too uncertain to date, but counted above: {report['too_uncertain']:,}.")
    click.echo(f"Refused a year, and not counted above: {report['refused']:,}.")
