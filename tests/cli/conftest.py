import pytest

from tests.processes import Nodes


@pytest.fixture
def nodes():
    with Nodes() as started:
        yield started
