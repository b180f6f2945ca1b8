import pytest

from tests.p2p.node.parties import Party


@pytest.fixture
def party(clock):
    with Party() as started:
        yield started


@pytest.fixture
def no_multicast(monkeypatch):
    monkeypatch.setattr("speedmade_p2p.net.discovery.service.Discovery._wake", lambda _: None)
