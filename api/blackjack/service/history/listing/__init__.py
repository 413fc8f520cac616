"""Lists of rounds, tables, games, players and transfers, a page at a time."""
