"""The list of rounds, one round's page with its replay, and what staff can do to a round."""
