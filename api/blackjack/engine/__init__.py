"""The rules of blackjack. Nothing here does I/O: time, funds and seeds come in as arguments."""
