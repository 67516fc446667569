"""`chartadate user`"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from chartadate.commands.common import collection_option, open_collection
from chartadate.crowd.roles import OPERATOR, Role
from chartadate.errors import ChartadateError

if TYPE_CHECKING:
    from chartadate.store.accounts import Account
    from chartadate.store.collection import Collection

ROLES = click.Choice(["volunteer", "archivist"], case_sensitive=False)


@click.group("user")
@collection_option
def command() -> None:
    """Add, list and manage accounts."""


def _ask_password() -> str:
    # Never an option, which other users of the machine could read in the list of processes.
    if sys.stdin.isatty():
        return click.prompt("Password", hide_input=True, confirmation_prompt=True)
    return sys.stdin.readline().rstrip("\r\n")


def _find(name: str) -> tuple[Collection, Account]:
    from chartadate.store.accounts import find_account

    collection = open_collection()
    with collection.reading() as db:
        account = find_account(db, name)
    if account is None:
        raise ChartadateError(f"Nobody is called {name}. 'chartadate user list' shows everyone.")
    return collection, account


@command.command("list")
@collection_option
def list_people() -> None:
    """List the accounts."""
    from chartadate.store.accounts import list_accounts

    with open_collection().reading() as db:
        people = list_accounts(db)
    for person in people:
        click.echo(f"{person.role.name.lower()}  {person.name}{'  (blocked)' * person.blocked}")
    if not people:
        click.echo("There are no accounts yet.", err=True)


@command.command()
@collection_option
@click.argument("name")
@click.option("--role", type=ROLES, default="volunteer", show_default=True)
def add(name: str, role: str) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from chartadate.workflows.people import add_person

    password = _ask_password()
    added = add_person(open_collection(create=True), OPERATOR, name, password, Role[role.upper()])
    click.echo(f"Added {added.name} as {role}.")


@command.command()
@collection_option
@click.argument("name")
def password(name: str) -> None:
    """Set a new password, and sign the person out everywhere."""
    from chartadate.workflows.people import set_password

    collection, account = _find(name)
    set_password(collection, OPERATOR, account.id, _ask_password())
    click.echo(f"{account.name} has a new password.")


@command.command("role")
@collection_option
@click.argument("name")
@click.argument("role", type=ROLES)
def change_role(name: str, role: str) -> None:
    """Make someone a volunteer or an archivist."""
    from chartadate.workflows.people import set_role

    collection, account = _find(name)
    set_role(collection, OPERATOR, account.id, Role[role.upper()])
    click.echo(f"{account.name} is now {role}.")


@command.command()
@collection_option
@click.argument("name")
def block(name: str) -> None:
    """Shut someone out, and set their work aside."""
    from chartadate.workflows.people import set_blocked

    collection, account = _find(name)
    set_blocked(collection, OPERATOR, account.id, True)
    click.echo(f"{account.name} is blocked, and their work no longer counts.")


@command.command()
@collection_option
@click.argument("name")
def unblock(name: str) -> None:
    """Let someone back in, and count their work again."""
    from chartadate.workflows.people import set_blocked

    collection, account = _find(name)
    set_blocked(collection, OPERATOR, account.id, False)
    click.echo(f"{account.name} can sign in again, and their work counts.")
