"""Before `serve` starts, migrates the database and checks that it is the one that Redis was archived to."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from blackjack.archive.errors import ArchiveUnavailable, UnsuitableDatabase
from blackjack.cli.commands import printable
from blackjack.cli.connection import HOW_TO_GET_AN_ARCHIVE, title_of
from blackjack.redis_client import Redis
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.outbox.link import read_link
from blackjack.store.registry.books import all_books, attach_every_book, attach_no_more_books

if TYPE_CHECKING:
    from blackjack.archive.database import Database


def check_archive(redis: Redis, database: "Database | None") -> None:
    remembered = {}
    for book in all_books(redis):
        # One book's damage must not keep the others from being served.
        with suppress(Unreadable):
            if link := read_link(redis, book):
                remembered[link.database] = book
    if database is None:
        for book in remembered.values():
            raise click.ClickException(
                printable(
                    f"{title_of(redis, book)} has an archive. Set BLACKJACK_DATABASE_URL to that database; "
                )
                + "or, if this Redis is a copy, run `blackjack archive detach`."
            )
        attach_no_more_books(redis)
        click.echo(f"There is no archive, so live history stays in Redis. {HOW_TO_GET_AN_ARCHIVE}", err=True)
        return
    # These are slow to load.
    from blackjack.archive.migrations import migrate
    from blackjack.service.archiver.consistency.lost_books import awaiting_rebuild
    from blackjack.service.archiver.stores import Stores
    from blackjack.service.audit import lost_books

    try:
        identity = migrate(database)
        lost = lost_books(redis, database)
        awaiting = awaiting_rebuild(Stores(redis, database))
    except ArchiveUnavailable as error:
        # A database that has never served is more likely misspelt than down.
        if not remembered or isinstance(error, UnsuitableDatabase):
            raise
        click.echo(f"Warning: {error} Play goes on, and the archive will catch up.", err=True)
        return
    for book in (book for its, book in remembered.items() if its != identity):
        raise click.ClickException(
            printable(f"{title_of(redis, book)} has another archive than {database.address}. ")
            + "Name that one in BLACKJACK_DATABASE_URL and BLACKJACK_DATABASE_SCHEMA; "
            + "or, if it is lost, run `blackjack archive accept`."
        )
    refuse_to_start_afresh(awaiting)
    for book, operator in lost.items():
        click.echo(f"Warning: {describe_lost(book, operator)}", err=True)
    attach_every_book(redis, identity)


def refuse_to_start_afresh(awaiting: dict[Book, str]) -> None:
    """Stops the command if a book must be rebuilt first. `awaiting` gives each one's operator."""
    if awaiting:
        raise click.ClickException("\n".join(describe_lost(*each) for each in awaiting.items()))


def describe_lost(book: Book, operator: str) -> str:
    """One line about a book that the database has and Redis lacks, with what to do."""
    return printable(
        f"{operator} ({'live' if book.live else 'test'}, book {book.id}): is in the archive, and not in this "
        "Redis. First check REDIS_URL. Restore Redis if you still have its files. Otherwise, run "
        "`blackjack recover --from-archive` to rebuild it. To give up the balances and the history and "
        "start empty, run `blackjack archive accept`."
    )
