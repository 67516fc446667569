"""The `chartadate` command."""

import sqlite3
from typing import Any

import click

from chartadate.commands import backups, charters, date, models, serve, user
from chartadate.commands.common import allow_any_letter, collection_option
from chartadate.errors import ChartadateError
from chartadate.store.failures import is_disk_full, plain_words

COMMANDS = (
    *(serve.serve, charters.import_charters, charters.undo_import, charters.withdraw),
    *(models.train, models.evaluate, date.date),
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
        except Exception as error:
            if is_disk_full(error) or isinstance(error, ChartadateError | OSError):
                raise click.ClickException(plain_words(error)) from error
            if isinstance(error, sqlite3.DatabaseError):
                raise click.ClickException(f"The collection's database failed: {error}.") from error
            raise


@click.group(cls=Commands, commands=COMMANDS)
@collection_option
@click.version_option(package_name="chartadate")
def main() -> None:
    """Date medieval charters by their script, their language and volunteers' guesses."""
    allow_any_letter()
