"""Audits of play: rounds, tables, table groups and bots."""
