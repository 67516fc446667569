"""`chartadate export`"""

from pathlib import Path

import click

from chartadate.commands.common import collection_option, open_collection, progress_line


@click.command("export")
@click.argument("kind")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@collection_option
def command(kind: str, file: Path) -> None:
    """Write charters or results to a file.

    \b
    KIND is one of:
      charters    the catalogue with its texts; it can be imported again
      estimates   each charter's estimated year and intervals
      posteriors  each charter's probability for every year
      outliers    charters whose dates are in doubt, most suspect first
      neighbours  each imaged charter's ten closest hands
      clusters    groups of similar hands

    FILE's ending picks the format: .csv, .tsv, .xlsx or .json, and for charters also
    .xml (TEI), .txt (the texts) and .zip (the catalogue with its images).
    """
    from chartadate.crowd.roles import OPERATOR
    from chartadate.workflows.exporting import export

    with progress_line() as progress:
        export(open_collection(), OPERATOR, kind, file, progress)
    click.echo(f"Wrote the {kind} to {file}.")
