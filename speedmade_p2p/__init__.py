"""Speed Made as a library: rules, bots, nodes, storage and audit."""
