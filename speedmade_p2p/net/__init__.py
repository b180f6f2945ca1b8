"""The network: finding a table, getting in at its door, and the mesh between its seats."""
