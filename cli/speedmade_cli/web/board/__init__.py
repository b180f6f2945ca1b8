"""What both pages draw: the board, the cones and the die."""
