import pytest

from tests.network.lan import Lan, Unavailable


@pytest.fixture
def lan(tmp_path):
    try:
        with Lan(tmp_path, forks=True) as network:
            yield network
    except Unavailable as error:
        pytest.skip(f"needs Linux user and network namespaces, iproute2 and nftables: {error}")
