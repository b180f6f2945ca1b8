import pytest

from speedmade_cli.web.live import limits
from tests.cli.web.browsers import Phone, chromium
from tests.cli.web.laptop import Laptop


# Playwright keeps an event loop running, which would be in the way of other modules' tests.
@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def phone(browser):
    """Opens phones. Afterwards none may have had an error in its script, or broken its own policy."""
    opened = []

    def open_phone(url, *arguments, **settings):
        opened.append(Phone(browser, url, *arguments, **settings))
        return opened[-1]

    yield open_phone
    for each in opened:
        each.context.close()
    assert [each.trouble for each in opened] == [[]] * len(opened)


@pytest.fixture
def laptop():
    with Laptop() as serving:
        yield serving


@pytest.fixture
def impatient(monkeypatch):
    """List it before `laptop`."""
    monkeypatch.setattr(limits, "PING_SECONDS", 0.1)
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 1.5)
