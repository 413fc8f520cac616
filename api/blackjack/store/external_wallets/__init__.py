"""What Redis keeps for currencies whose money is in the operator's own wallet, and only passes through."""
