"""`chartadate backup` and `restore`"""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from chartadate.commands import common
from chartadate.errors import ChartadateError


@contextmanager
def _tidy_when_stopped() -> Iterator[None]:
    """Take `kill`, or a shutdown, as Ctrl+C, which leaves no copy of the database behind."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


@click.command
@common.collection_option
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
def backup(file: Path, replace: bool) -> None:
    """Save the whole collection in one file, even while the portal runs."""
    from chartadate.workflows.backup import back_up

    if file.exists() and not replace:
        raise ChartadateError(f"{file} exists. Choose another name, or add --replace.")
    with _tidy_when_stopped(), common.progress_line() as progress:
        faults = back_up(common.open_collection(), file, progress)
    for fault in faults:
        click.echo("".join(filter(str.isprintable, f"Warning: {fault}")), err=True)
    click.echo(f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@click.command
@common.collection_option
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Move the present collection aside first.")
def restore(file: Path, replace: bool) -> None:
    """Make a collection from a backup."""
    from chartadate.workflows.backup import restore_backup

    folder = common.chosen_folder()
    with _tidy_when_stopped(), common.progress_line() as progress:
        aside = restore_backup(file, folder, replace=replace, progress=progress)
    click.echo(f"Restored the collection in {folder}.")
    if aside:
        click.echo(f"The collection that was there is now in {aside}.")
