"""The games, tournaments and free bets that each operator runs during a run, and their judge."""
