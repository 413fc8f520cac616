"""Blackjack as an HTTP service."""
