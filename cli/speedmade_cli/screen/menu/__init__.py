"""What `speedmade` alone opens."""
