"""Authentication and rate limits: who is calling, and how many requests they may make."""
