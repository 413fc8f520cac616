"""Playing a round, from the deal to settlement."""
