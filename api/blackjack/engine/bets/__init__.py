"""Placing bets: table limits, side bets, loss limits, and the money that a banker must put up."""
