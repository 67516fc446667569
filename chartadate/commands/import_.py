"""`chartadate import`"""

import click

from chartadate.commands.common import collection_option, open_collection, progress_line


@click.command("import")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@collection_option
def command(sources: tuple[str, ...]) -> None:
    """Import a catalogue."""
    from chartadate.crowd.roles import OPERATOR
    from chartadate.workflows.importing import import_sources

    with progress_line() as progress:
        report = import_sources(open_collection(create=True), OPERATOR, list(sources), progress)
    for problem in report.problems:
        click.echo(problem, err=True)
    click.echo(f"{report.added:,} added, {report.updated:,} updated, {report.left_out} left out.")
    if report.left_out:
        raise SystemExit(1)
