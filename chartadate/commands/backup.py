from pathlib import Path

import click

from chartadate.commands.common import collection_option, open_collection, progress_line
from chartadate.errors import ChartadateError


@click.command("backup")
@collection_option
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
def command(file: Path, replace: bool) -> None:
    """Save the whole collection in one file, even while the portal runs."""
    from chartadate.workflows.backup import back_up

    if file.exists() and not replace:
        raise ChartadateError(f"{file} exists. Choose another name, or add --replace.")
    with progress_line() as progress:
        back_up(open_collection(), file, progress)
    click.echo(f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB).")
