"""Tournaments and free bets."""
