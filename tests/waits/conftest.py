from tests.cli.conftest import nodes
from tests.network.conftest import lan

__all__ = ["lan", "nodes"]
