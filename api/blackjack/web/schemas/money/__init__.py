"""Schemas of players, their money and the ledger."""
