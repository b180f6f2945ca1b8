import pytest

from tests.cli.web.browsers import chromium


# Playwright keeps an event loop running, which would be in the way of other modules' tests.
@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started
