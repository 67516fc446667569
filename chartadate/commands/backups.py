"""`chartadate backup` and `restore`"""

from pathlib import Path

import click

from chartadate.commands import common
from chartadate.errors import ChartadateError


@click.command
@common.collection_option
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
def backup(file: Path, replace: bool) -> None:
    """Save the whole collection in one file, even while the portal runs."""
    from chartadate.workflows.backup import back_up

    if file.exists() and not replace:
        raise ChartadateError(f"{file} exists. Choose another name, or add --replace.")
    with common.progress_line() as progress:
        back_up(common.open_collection(), file, progress)
    click.echo(f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@click.command
@common.collection_option
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Move the present collection aside first.")
def restore(file: Path, replace: bool) -> None:
    """Make a collection from a backup."""
    from chartadate.workflows.backup import restore_backup

    folder = common.chosen_folder()
    with common.progress_line() as progress:
        aside = restore_backup(file, folder, replace=replace, progress=progress)
    click.echo(f"Restored the collection in {folder}.")
    if aside:
        click.echo(f"The collection that was there is now in {aside}.")
