import click

from chartadate.commands.common import collection_option, open_collection, progress_line
from chartadate.commands.evaluate import print_errors


@click.command("train")
@collection_option
@click.option(
    "--recipe",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="'paper' is the slower, less accurate method of Wahlberg, Mårtensson and Brun (2016).",
)
def command(recipe: str) -> None:
    """Train a model, evaluate it and date every charter."""
    from chartadate.crowd.roles import OPERATOR
    from chartadate.workflows.evaluation import evaluation_report
    from chartadate.workflows.training import train_collection

    collection = open_collection()
    with progress_line() as progress:
        train_collection(collection, OPERATOR, recipe, progress)
    print_errors(evaluation_report(collection))
