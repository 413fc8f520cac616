"""Bots, limits and lasting shoes: who plays with them, and how they are judged."""
