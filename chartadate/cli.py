"""The `chartadate` command."""

import importlib
import sqlite3
from typing import Any

import click

from chartadate.commands.common import collection_option
from chartadate.errors import ChartadateError
from chartadate.startup import load_sqlite_utils

# Each command is `command` in its module.
COMMAND_MODULES = {
    "serve": "serve",
    "import": "import_",
    "train": "train",
    "evaluate": "evaluate",
    "date": "date",
    "export": "export",
    "user": "user",
    "backup": "backup",
    "restore": "restore",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMAND_MODULES:
            return None
        return importlib.import_module(f"chartadate.commands.{COMMAND_MODULES[cmd_name]}").command

    def invoke(self, ctx: click.Context) -> Any:
        load_sqlite_utils()
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ChartadateError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except sqlite3.DatabaseError as error:
            raise click.ClickException(f"The collection's database failed: {error}.") from error


@click.group(cls=Commands)
@collection_option
@click.version_option(package_name="chartadate")
def main() -> None:
    """Date medieval charters by their script, their language and volunteers' guesses."""
