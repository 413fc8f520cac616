"""Checking that Redis and SQL hold the same history, and recovering after either was restored or replaced."""
