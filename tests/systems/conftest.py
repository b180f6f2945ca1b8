from tests.network.conftest import lan

__all__ = ["lan"]
