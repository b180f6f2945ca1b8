"""The views that print whole lines: plain text for a pipe or a screen reader, and JSON for a script."""
