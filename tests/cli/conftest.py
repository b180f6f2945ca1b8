import pytest

from tests.processes import Nodes


@pytest.fixture
def nodes():
    with Nodes(forks=True) as started:
        yield started
