"""Blackjack as an HTTP service."""

__version__ = "1.1.0"
