"""The sentences that the views share, and the language that they are in."""
