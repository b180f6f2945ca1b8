"""What a node answers at its door."""
