"""The full-screen view. It turns a session's events into pictures, and keys into actions."""
