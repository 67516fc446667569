import importlib
import inspect
import pkgutil
from contextlib import closing
from unittest.mock import MagicMock

import pytest

from chartadate import workflows
from chartadate.access.roles import VISITOR, Role
from chartadate.dates.ranges import YearRange
from chartadate.errors import NotAllowedError
from chartadate.store.collection import Collection
from chartadate.store.people import accounts
from chartadate.workflows import permissions
from tests.support import access_table as table
from tests.support.people import PASSWORD, make_account, publish

CHECKS = {
    table.VOLUNTEERS: Role.VOLUNTEER,
    table.ARCHIVISTS: Role.ARCHIVIST,
    table.RESULTS: permissions.RESULTS,
}
# Good enough to reach the check of the role. Any other argument is a mock.
ARGUMENTS = {
    "name": "A name",
    "password": PASSWORD,
    "kind": "train",
    "years": YearRange(1300, 1320),
    "date": "1300",
    "note": "",
}


class Admitted(BaseException):
    """Stops an action as soon as it has passed its check."""


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """A collection, and its people with the role that each now holds."""
    with closing(Collection(tmp_path_factory.mktemp("actions"))) as collection:
        # These three act from a page that was drawn while they were archivists.
        blocked, demoted, deleted, archivist = (
            make_account(collection, name, Role.ARCHIVIST)
            for name in ("Blocked", "Demoted", "Deleted", "Archivist")
        )
        with collection.writing() as db:
            accounts.update(db, blocked.account_id, blocked=True)
            accounts.update(db, demoted.account_id, role=Role.VOLUNTEER.name.lower())
            accounts.erase_account(db, deleted.account_id)
        people = {
            VISITOR: table.VISITOR,
            blocked: table.VISITOR,
            deleted: table.VISITOR,
            demoted: table.VOLUNTEER,
            make_account(collection, "Volunteer"): table.VOLUNTEER,
            archivist: table.ARCHIVIST,
        }
        yield collection, people


def call(name, collection, actor):
    function = pkgutil.resolve_name(f"chartadate.workflows.{name}")
    with collection.reading() as db:
        known = ARGUMENTS | {"collection": collection, "db": db, "actor": actor}
        known["case"] = MagicMock(collection=collection)
        arguments = {
            key: known.get(key, MagicMock())
            for key, parameter in inspect.signature(function).parameters.items()
            if parameter.default is parameter.empty and not parameter.kind.name.startswith("VAR")
        }
        function(**arguments)


def changes(collection):
    with collection.writing() as db:
        return db.total_changes


def test_every_action_is_in_the_table():
    found = set()
    for listed in pkgutil.walk_packages(workflows.__path__, "chartadate.workflows."):
        module = importlib.import_module(listed.name)
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ != listed.name or name.startswith("_"):
                continue
            takes_actor = "actor" in inspect.signature(function).parameters
            if takes_actor or ".writing()" in inspect.getsource(function):
                found.add(f"{listed.name.removeprefix('chartadate.workflows.')}.{name}")
    assert found == {*table.ACTIONS, *table.UNCHECKED}


@pytest.mark.parametrize(("name", "access"), table.ACTIONS.items(), ids=table.ACTIONS)
def test_an_action_admits_only_its_roles(world, monkeypatch, name, access):
    collection, people = world
    really_allows = permissions.allows

    def allows(db, actor, asked):
        allowed = really_allows(db, actor, asked)
        if allowed and asked is CHECKS[access]:
            raise Admitted
        return allowed

    monkeypatch.setattr(permissions, "allows", allows)
    for published in (False, True):
        publish(collection, published)
        for actor, role in people.items():
            before = changes(collection)
            admitted = table.admits(access, role, published)
            with pytest.raises(Admitted if admitted else NotAllowedError):
                call(name, collection, actor)
            assert changes(collection) == before, "it wrote before it checked the role"
