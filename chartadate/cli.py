"""The `chartadate` command."""

import sqlite3
from typing import Any

import click

from chartadate.commands import backups, charters, date, models, serve, user
from chartadate.commands.common import collection_option
from chartadate.errors import ChartadateError

COMMANDS = (
    *(serve.serve, charters.import_charters, models.train, models.evaluate, date.date),
    *(charters.export, user.user, backups.backup, backups.restore),
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ChartadateError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except sqlite3.DatabaseError as error:
            raise click.ClickException(f"The collection's database failed: {error}.") from error


@click.group(cls=Commands, commands=COMMANDS)
@collection_option
@click.version_option(package_name="chartadate")
def main() -> None:
    """Date medieval charters by their script, their language and volunteers' guesses."""
