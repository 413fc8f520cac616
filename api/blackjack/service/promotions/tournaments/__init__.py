"""Tournaments: everyone gets the same chips and the same number of rounds, and the most chips wins."""
