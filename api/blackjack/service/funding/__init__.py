"""Where stakes come from, and where winnings go."""
