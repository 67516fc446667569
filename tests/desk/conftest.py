import pytest

from chartadate.crowd.roles import Role
from chartadate.workflows import survey
from tests.people import make_account


@pytest.fixture(autouse=True)
def fresh_surveys(monkeypatch):
    monkeypatch.setattr(survey, "KEPT_FOR", -1)
    monkeypatch.setattr(survey, "KEPT_AT_LEAST", -1)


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
