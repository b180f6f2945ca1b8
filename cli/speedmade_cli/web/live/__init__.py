"""The table for phones: its server, and what each device is shown."""
