"""`blackjack audit`: checks the books, whether or not a server is running."""

from collections import Counter
from functools import cache, partial
from pathlib import Path

import click

from blackjack.cli.commands import printable
from blackjack.cli.connection import books_of, connect, open_database, title_of
from blackjack.cli.environment import data_dir_option
from blackjack.service.audit import audit as audit_books
from blackjack.service.audit import lost_books
from blackjack.store.format.codec import Unreadable
from blackjack.store.registry.books import book_record


@click.command()
@click.option("--operator", metavar="NAME", help="Only this operator's books.")
@data_dir_option
def audit(operator: str | None, data_dir: Path) -> None:
    """Check that every balance equals its ledger, and that all held money belongs to an open round.

    It checks Redis and the archive, and one against the other. It only reads, and play may go on meanwhile.
    Exit 0 if the books hold; otherwise 1, with a line for each fault.

    It also checks transfers, adjustments, tournaments, free bets, loss limits, games, bots, pending calls to
    external wallets, the reports' totals and the stored leaderboards, and that every record can be read.

    An archive that lags is not a fault. An archive that has stopped, or that the audit was not given, is one
    fault, and Redis is then checked alone. Live history that `blackjack archive accept`, `detach` or `skip`
    gave up remains a fault.
    """
    checked: Counter[str] = Counter()
    faults = 0
    with connect(data_dir) as redis, open_database(data_dir) as database:
        books = books_of(redis, operator)
        title = cache(partial(title_of, redis))
        for book in books:
            try:
                book_record(redis, book)
            except Unreadable as error:
                faults += 1
                click.echo(f"{error}.")
        for book, name in (lost_books(redis, database) if database else {}).items():
            if operator in (None, name):
                faults += 1
                click.echo(printable(f"{name} (book {book.id}) is in the archive, and not in this Redis."))
                click.echo("  Check REDIS_URL. If Redis was emptied, run `blackjack recover --from-archive`.")
        for finding in audit_books(redis, books, checked, database):
            faults += 1
            click.echo(printable(f"{title(finding.book)}: {finding}."))
    counts = [
        (len(books), "books"),
        *((checked[name], name) for name in ("players", "rounds", "ledger rows")),
    ]
    verdict = f"Found {_counted(faults, 'faults')}." if faults else "The books hold."
    click.echo(f"Checked {', '.join(_counted(*count) for count in counts)}. {verdict}")
    if faults:
        raise click.exceptions.Exit(1)


def _counted(number: int, things: str) -> str:
    return f"{number:,} {things.removesuffix('s') if number == 1 else things}"
