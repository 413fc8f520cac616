"""Tournaments: everyone gets the same chips and the same number of rounds, and the most chips wins.

Every join and move requires the tournament's document to be unchanged, but none rewrites it. So entrants
never conflict with each other, and the commit that ends the tournament stops them all. One commit fixes the
prizes. Anything else that could change a rank by then also rewrites that document, so the two cannot race.
"""
