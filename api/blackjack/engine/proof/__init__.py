"""Checking an ended round from its JSON alone, as a player can."""
