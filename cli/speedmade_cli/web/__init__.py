"""The two web pages: a replay in one file, and the live table for phones."""
