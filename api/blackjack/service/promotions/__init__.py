"""What an operator runs to bring players in: tournaments and free bets."""
