"""The `speedmade` command with other limits, or one that dies as it is about to store a signed Table."""

import json
import os
import sys


def altered(**constants):
    """The `program` for `Nodes.start`."""
    return sys.executable, __file__, json.dumps(constants)


if __name__ == "__main__":
    from speedmade_cli.main import main
    from speedmade_p2p.node import joining, series

    constants = json.loads(sys.argv.pop(1))
    if constants.pop("die_before_storing", False):
        joining.Race = series.Race = lambda *_, **__: os._exit(9)
    ours = [module for name, module in sys.modules.items() if name.startswith("speedmade")]
    for name, value in constants.items():
        holders = [module for module in ours if hasattr(module, name)]
        assert holders, name
        for module in holders:
            setattr(module, name, value)
    main()
