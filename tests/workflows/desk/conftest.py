import pytest

from chartadate.access.roles import Role
from chartadate.workflows.desk import rankings
from tests.support.people import make_account


@pytest.fixture(autouse=True)
def fresh_surveys(monkeypatch):
    monkeypatch.setattr(rankings, "KEPT_FOR", -1)
    monkeypatch.setattr(rankings, "KEPT_AT_LEAST", -1)


@pytest.fixture
def people(collection):
    return [make_account(collection, name) for name in ("Ada", "Bo", "Cai", "Dag")]


@pytest.fixture
def ada(people):
    return people[0]


@pytest.fixture
def bo(people):
    return people[1]


@pytest.fixture
def archivist(collection):
    return make_account(collection, "Archivist", Role.ARCHIVIST)
