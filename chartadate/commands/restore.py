from pathlib import Path

import click

from chartadate.commands.common import chosen_folder, collection_option, progress_line


@click.command("restore")
@collection_option
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Move the present collection aside first.")
def command(file: Path, replace: bool) -> None:
    """Make a collection from a backup."""
    from chartadate.workflows.backup import restore

    folder = chosen_folder()
    with progress_line() as progress:
        aside = restore(file, folder, replace=replace, progress=progress)
    click.echo(f"Restored the collection in {folder}.")
    if aside:
        click.echo(f"The collection that was there is now in {aside}.")
