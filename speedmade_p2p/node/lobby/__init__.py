"""Who sits at a table before the game, and how they sign its Table."""
