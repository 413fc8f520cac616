"""Players, their money and its books."""
