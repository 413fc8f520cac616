"""`blackjack recover`: rebuilds Redis from the archive, or ends every open round after a restore."""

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
@click.option(
    "--from-archive",
    is_flag=True,
    help="Rebuild Redis from the database. Without --yes, only say what that would do.",
)
@click.option("--operator", metavar="NAME", help="With --from-archive, only this operator's books.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def recover(data_dir: Path, from_archive: bool, operator: str | None, yes: bool) -> None:
    """Recover after Redis was lost, or restored from a backup. It is safe to run again.

    With --from-archive, it rebuilds each book that Redis lacks or has an earlier state of, and refunds the
    open rounds. A book is one operator's live or test data. It exits 1 if it refused a book.

    Rebuild a test book before anyone uses it, because a server starts a lost test book afresh.

    A rebuilt test book's daily summary lacks the rounds that had expired. If no archiver of release 1.2 or
    later had caught up with a book, only its balances and history are sure to come back.

    Without it, it keeps what Redis has and ends every open round: dealt rounds are played out as timeouts,
    and undealt ones are void. It exits 1 if a round could not be read.
    """
    if from_archive:
        from blackjack.cli.rebuilding import rebuild_from_archive  # It is slow to load.

        sys.exit(0 if rebuild_from_archive(data_dir, operator, for_real=yes) else 1)
    if operator is not None:
        raise click.UsageError("--operator goes with --from-archive.")
    if not yes:
        click.confirm(QUESTION, abort=True)
    ended: Counter[str] = Counter()
    with connect(data_dir) as redis:
        for book in all_books(redis):
            for ending in end_open_rounds(redis, book):
                ended[ending.status] += 1
                if ending.trouble:
                    click.echo(f"{ending.round} in book {book.id} is left open: {ending.trouble}", err=True)
    click.echo(f"Rounds played out: {ended['settled']}. Voided: {ended['voided']}.")
    sys.exit(1 if ended["unreadable"] else 0)
