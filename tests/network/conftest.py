import os

import pytest

from tests.network.lan import Lan, Unavailable


@pytest.fixture
def lan(tmp_path):
    try:
        with Lan(tmp_path) as network:
            yield network
    except Unavailable as error:
        give_up = pytest.fail if os.environ.get("SPEEDMADE_REQUIRE_ALL") == "1" else pytest.skip
        give_up(f"needs Linux user and network namespaces, iproute2 and nftables: {error}")
