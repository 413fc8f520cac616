"""Rebuilding a book in Redis from the archive. `steps.py` lists what is restored, in order."""
