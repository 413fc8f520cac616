"""Schemas of rounds, tables, rule sets and odds."""
