"""The ways to a table: play, host, join, watch and resume."""
