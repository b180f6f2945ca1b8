"""The table as a player sees it, and the questions open to each person. Every view draws this."""
