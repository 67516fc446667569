"""`chartadate user`"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from chartadate.access.roles import OPERATOR, Role
from chartadate.commands.common import collection_option, open_collection
from chartadate.errors import ChartadateError

if TYPE_CHECKING:
    from chartadate.store.collection import Collection
    from chartadate.store.people.accounts import Account

ROLES = click.Choice(["volunteer", "archivist"], case_sensitive=False)


@click.group
@collection_option
def user() -> None:
    """Add, list and manage accounts."""


def _ask_password() -> str:
    # Never an option, which other users of the machine could read in the list of processes.
    if sys.stdin.isatty():
        return click.prompt("Password", hide_input=True, confirmation_prompt=True)
    return sys.stdin.readline().rstrip("\r\n")


def _find(name: str) -> tuple[Collection, Account]:
    from chartadate.store.people.accounts import name_key
    from chartadate.workflows.people import managing

    collection = open_collection()
    people = {name_key(one.name): one for one in managing.everyone(collection, OPERATOR)}
    account = people.get(name_key(name))
    if account is None:
        raise ChartadateError(f"Nobody is called {name}. 'chartadate user list' shows everyone.")
    return collection, account


@user.command("list")
@collection_option
def list_people() -> None:
    """List the accounts."""
    from chartadate.workflows.people import managing

    people = managing.everyone(open_collection(), OPERATOR)
    for person in people:
        click.echo(f"{person.standing}  {person.name}{'  (blocked)' * person.blocked}")
    if not people:
        click.echo("There are no accounts yet.", err=True)


@user.command()
@collection_option
@click.argument("name")
@click.option("--role", type=ROLES, default="volunteer", show_default=True)
def add(name: str, role: str) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from chartadate.workflows.people import managing

    password = _ask_password()
    added = managing.add_person(
        open_collection(create=True), OPERATOR, name, password, Role[role.upper()]
    )
    click.echo(f"Added {added.name} as {role}.")


@user.command()
@collection_option
@click.argument("name")
def password(name: str) -> None:
    """Set a new password, and sign the person out everywhere."""
    from chartadate.workflows.people import managing

    collection, account = _find(name)
    managing.set_password(collection, OPERATOR, account.id, _ask_password())
    click.echo(f"{account.name} has a new password.")


@user.command("role")
@collection_option
@click.argument("name")
@click.argument("role", type=ROLES)
def change_role(name: str, role: str) -> None:
    """Make someone a volunteer or an archivist."""
    from chartadate.workflows.people import managing

    collection, account = _find(name)
    managing.set_role(collection, OPERATOR, account.id, Role[role.upper()])
    click.echo(f"{account.name} is now {role}.")


@user.command()
@collection_option
@click.argument("name")
def block(name: str) -> None:
    """Shut someone out, and set their work aside."""
    from chartadate.workflows.people import managing

    collection, account = _find(name)
    managing.set_blocked(collection, OPERATOR, account.id, True)
    click.echo(f"{account.name} is blocked, and their work no longer counts.")


@user.command()
@collection_option
@click.argument("name")
def unblock(name: str) -> None:
    """Let someone back in, and count their work again."""
    from chartadate.workflows.people import managing

    collection, account = _find(name)
    managing.set_blocked(collection, OPERATOR, account.id, False)
    again = "is unblocked" if account.deleted else "can sign in again"
    click.echo(f"{account.name} {again}, and their work counts.")
