"""Blackjack as an HTTP service."""

__version__ = "1.2.0"
