"""Showing rounds, tables, events and rules to a caller."""
