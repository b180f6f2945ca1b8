"""A game on this node: the loop over its seats, their peers, who is awaited, and what is told."""
