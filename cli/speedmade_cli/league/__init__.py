"""What `league` prints."""
