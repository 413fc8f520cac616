"""The cards that a round is dealt from."""
