import pytest

from tests.p2p.node.parties import Party


@pytest.fixture
def party(clock):
    with Party() as started:
        yield started
