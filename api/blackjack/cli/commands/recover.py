"""`blackjack recover`: ends every open round, after Redis has been restored from a backup."""

import sys
from collections import Counter
from pathlib import Path

import click

from blackjack.cli.connection import connect
from blackjack.cli.environment import data_dir_option
from blackjack.service.play.recovery import end_open_rounds
from blackjack.store.registry.books import all_books

QUESTION = "This ends every open round of every operator. Go on?"


@click.command()
@data_dir_option
@click.confirmation_option(prompt=QUESTION, help="Do not ask first.")
def recover(data_dir: Path) -> None:
    """End every open round. Run it after restoring a backup, before players are let in.

    Dealt rounds are played out as timeouts, and undealt ones are void. It is safe to run again. It exits 1 if
    a round could not be read.
    """
    ended: Counter[str] = Counter()
    with connect(data_dir) as redis:
        for book in all_books(redis):
            for ending in end_open_rounds(redis, book):
                ended[ending.status] += 1
                if ending.trouble:
                    click.echo(f"{ending.round} in book {book.id} is left open: {ending.trouble}", err=True)
    click.echo(f"Rounds played out: {ended['settled']}. Voided: {ended['voided']}.")
    sys.exit(1 if ended["unreadable"] else 0)
