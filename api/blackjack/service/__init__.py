"""Use cases: load, step, commit."""
