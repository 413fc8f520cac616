"""The list of players, one player's page, and what staff can do to a player."""
