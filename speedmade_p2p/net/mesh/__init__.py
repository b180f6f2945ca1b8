"""The encrypted links between the seats of a table."""
