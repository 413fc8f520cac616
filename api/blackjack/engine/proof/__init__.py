"""Checks that an ended round was dealt fairly, from its JSON alone, as a player can."""
