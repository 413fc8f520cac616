"""Placing bets: what they may be, and what must cover them."""
