"""The race on the screen: what is shown, how it moves, and a widget for each region."""
