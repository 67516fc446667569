"""What the commands share: the collection option and the progress line."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chartadate.errors import ChartadateError
from chartadate.location import ENVIRONMENT_VARIABLE, default_folder
from chartadate.progress import Progress

if TYPE_CHECKING:
    from chartadate.store.collection import Collection

_FOLDER_KEY = "chartadate.folder"


def _remember_folder(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder is not None:
        context.meta[_FOLDER_KEY] = folder


collection_option = click.option(
    "--collection",
    type=click.Path(file_okay=False, path_type=Path),
    expose_value=False,
    callback=_remember_folder,
    help=f"The collection's folder. Default: ${ENVIRONMENT_VARIABLE}, else data/collection.",
)


def chosen_folder() -> Path:
    """The folder named before or after the command, or else the default."""
    return click.get_current_context().meta.get(_FOLDER_KEY) or default_folder()


def open_collection(*, create: bool = False) -> Collection:
    """The chosen collection, which is closed when the command ends."""
    from chartadate.store.collection import DATABASE_NAME, Collection

    folder = chosen_folder()
    if not create and not (folder / DATABASE_NAME).exists():
        raise ChartadateError(
            f"There is no collection in {folder}. Start one with 'chartadate import', "
            "or name another folder with --collection."
        )
    collection = Collection(folder)
    click.get_current_context().call_on_close(collection.close)
    return collection


def allow_any_letter() -> None:
    """Redirected on Windows, output is in a code page that lacks most medieval letters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Show progress on standard error: one line on a terminal, else a line for each tenth."""
    on_terminal = sys.stderr.isatty()
    last_tenth = -1

    def show(share: float, step: str) -> None:
        nonlocal last_tenth
        line = f"{share:4.0%}  {step}"
        if on_terminal:
            click.echo(f"\r{line:<79.79}", err=True, nl=False)
        elif int(share * 10) != last_tenth:
            last_tenth = int(share * 10)
            click.echo(line, err=True)

    try:
        yield show
    finally:
        if on_terminal:
            click.echo(f"\r{'':79}\r", err=True, nl=False)
