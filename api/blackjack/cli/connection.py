"""Connects a command to the Redis and the database that `serve` would use."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from blackjack.archive.errors import ArchiveUnavailable, UnsuitableDatabase
from blackjack.cli.environment import database_url_for, read_settings
from blackjack.cli.local_redis.private import PrivateRedis, holds_a_store
from blackjack.redis_client import Redis, ResponseError, Unavailable, Unconfirmed
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.operations.servers import redis_of
from blackjack.store.rebuilding.fence import BookClosed
from blackjack.store.registry.books import all_books, book_record

if TYPE_CHECKING:
    from blackjack.archive.database import Database

HOW_TO_GET_AN_ARCHIVE = (
    "Set BLACKJACK_DATABASE_URL to postgresql://user:password@host/name, or to sqlite:///file."
)


@contextmanager
def connect(data_dir: Path, *, create: bool = False) -> Iterator[Redis]:
    """REDIS_URL's Redis, else the folder's, whether or not a server is running. A failure is one line.

    Without `create` an empty folder is refused: reading a new store would only hide a wrong directory.
    """
    settings = read_settings()
    with ExitStack() as stack:
        url = settings.redis_url
        if not url:
            if not holds_a_store(data_dir):
                if not create:
                    raise click.ClickException(
                        f"There is no store in {data_dir.absolute()}. "
                        "Name its folder with --data-dir, or set REDIS_URL."
                    )
                click.echo(f"Starting a new store in {data_dir.absolute()}", err=True)
            url = stack.enter_context(PrivateRedis(data_dir)).url
        try:
            redis = redis_of(replace(settings, redis_url=url))
        except ValueError as error:
            raise click.ClickException(f"{error} Check REDIS_URL.") from error
        stack.callback(redis.close)
        try:
            yield redis
        except Unconfirmed as error:
            advice = (
                "Check its replicas, or try again in a minute: one that is gone is then no longer waited for."
                if redis.fixed_replicas is None
                else "Check its replicas, and BLACKJACK_WAIT_REPLICAS."
            )
            raise click.ClickException(f"{error} The write was not undone. {advice}") from error
        except BookClosed as error:
            raise click.ClickException(str(error)) from error
        except Unavailable as error:
            raise click.ClickException(
                f"{error} Check REDIS_URL." if settings.redis_url else str(error)
            ) from error
        except Unreadable as error:
            raise click.ClickException(f"In Redis at {redis.address}, {error}.") from error
        except ResponseError as error:
            raise click.ClickException(f"Redis at {redis.address} answered: {error}") from error


@contextmanager
def connect_both(data_dir: Path) -> Iterator[tuple[Redis, "Database"]]:
    with connect(data_dir) as redis, open_database(data_dir) as database:
        if database is None:
            raise click.ClickException(f"There is no archive. {HOW_TO_GET_AN_ARCHIVE}")
        yield redis, database


@contextmanager
def open_database(data_dir: Path) -> Iterator["Database | None"]:
    """Opens the database that `serve` would use, if any. A failure becomes a one-line error."""
    settings = read_settings()
    url = database_url_for(settings, data_dir)
    if not url:
        yield None
        return
    from blackjack.archive.database import Database  # It is slow to load.

    try:
        with closing(Database(url, schema=settings.database_schema)) as database:
            yield database
    except UnsuitableDatabase as error:
        raise click.ClickException(str(error)) from error
    except ArchiveUnavailable as error:
        raise click.ClickException(f"{error} Check BLACKJACK_DATABASE_URL.") from error


def books_of(redis: Redis, operator: str | None, *, or_none: bool = False) -> list[Book]:
    """One operator's books, or all books. An unknown operator is an error unless `or_none` is set."""
    books = all_books(redis)
    if operator is None:
        return books
    own = [book for book in books if book == Book.of(operator, book.live)]
    if not own and not or_none:
        raise click.ClickException(f"No operator is named {operator!r}. `blackjack keys list` shows them.")
    return own


def title_of(redis: Redis, book: Book) -> str:
    try:
        operator = book_record(redis, book).operator
    except Unreadable:
        operator = "?"
    return f"{operator} ({'live' if book.live else 'test'}, book {book.id})"
