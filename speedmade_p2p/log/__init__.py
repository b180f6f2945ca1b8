"""Reading a signed log, or a recorded one, as a game."""
