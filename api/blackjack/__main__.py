"""Runs the `blackjack` command, as `python -m blackjack`."""

from blackjack.cli import main

main(prog_name="blackjack")
