import json
from typing import Any

import click

from chartadate.commands.common import collection_option, open_collection


@click.command("evaluate")
@collection_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def command(as_json: bool) -> None:
    """Show the current model's errors on held-out charters."""
    from chartadate.workflows.estimates import refresh_estimates
    from chartadate.workflows.evaluation import evaluation_report

    collection = open_collection()
    refresh_estimates(collection)
    report = evaluation_report(collection)
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        print_errors(report)


def print_errors(report: dict[str, Any]) -> None:
    click.echo(
        f"Model {report['model']} ({report['recipe']} recipe) "
        f"learned from {report['trained_on']:,} dated charters."
    )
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
