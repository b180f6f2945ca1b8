"""Searching for a table, and saying why none is found."""
