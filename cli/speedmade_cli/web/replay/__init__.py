"""A game as one web page that needs no network."""
