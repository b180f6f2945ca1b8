"""The door: the one port that strangers can talk to, its handshake, codes and messages."""
