import pytest

from chartadate.crowd.roles import OPERATOR
from chartadate.practice.charters import generate_charters
from chartadate.workflows.importing import import_records


@pytest.fixture
def records():
    return list(generate_charters(75, seed=3, images=False))


@pytest.fixture
def texts(collection, records):
    """A collection of 60 dated texts and 15 undated ones, not yet trained."""
    import_records(collection, OPERATOR, records)
    return collection
