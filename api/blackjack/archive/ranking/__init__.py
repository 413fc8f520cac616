"""The stored leaderboards of large books, which let a request find a rank without adding up every player.

They are derived from the players' daily totals. Whatever changes a player's totals or protections adds the
player to a queue (`queue.py`), and the archiver later works out their standings afresh (`refreshing.py`).
"""
