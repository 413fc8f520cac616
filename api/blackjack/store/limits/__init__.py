"""Counters for rate limits and loss limits."""
