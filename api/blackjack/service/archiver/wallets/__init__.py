"""Giving external wallets what they are owed, after Redis has gone back or been rebuilt."""
