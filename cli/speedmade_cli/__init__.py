"""The speedmade command: it parses, shows and asks."""
