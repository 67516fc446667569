from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.running import PATIENCE_SECONDS, NoChromiumError, Portal, chromium

expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 3)


@pytest.fixture(scope="session")
def browser():
    try:
        with chromium() as launched:
            yield launched
    except NoChromiumError as error:
        pytest.skip(str(error))


@pytest.fixture
def start_portal(browser):
    """`start_portal(folder)` gives a running Portal, which is stopped after the test."""
    with ExitStack() as stack:

        def start(folder, *arguments, **options):
            portal = stack.enter_context(Portal(folder, *arguments, **options))
            stack.callback(lambda: print(portal.log()))
            return portal

        yield start
