"""The game itself. Pure: time, funds and seeds come in as arguments."""
