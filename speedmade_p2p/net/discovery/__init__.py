"""Finding tables and seats on the local network."""
