"""Putting back from SQL what a restored Redis has lost, such as protections, revocations and erasures."""
