"""Fair dice, signed statements, the log and the seat's state machine. No I/O happens here."""
