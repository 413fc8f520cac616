"""Finding the live books that SQL has and Redis has lost, so that nothing starts them afresh."""

from contextlib import suppress

from blackjack.archive.queries.inspection import followed_books
from blackjack.redis_client import Redis, ResponseError, Unavailable
from blackjack.service.archiver.stores import Stores
from blackjack.store.keys import Book
from blackjack.store.rebuilding import fence


def awaiting_rebuild(stores: Stores) -> dict[Book, str]:
    """The live books that are empty or closed in Redis, each with the name of its operator."""
    redis, found = stores.redis, {}
    for book, operator in stores.database.ask(followed_books).items():
        # A shard that does not answer must not keep the others from being served.
        with suppress(Unavailable, ResponseError):
            if book.live and (fence.is_empty(redis, book) or fence.why_closed(redis, book)):
                found[book] = operator
    return found


def close_lost_books(stores: Stores) -> None:
    """Closes each lost book, so that it stays closed even if `blackjack keys` then makes it a new key."""
    for book in awaiting_rebuild(stores):
        close_if_empty(stores.redis, book)


def close_if_empty(redis: Redis, book: Book) -> None:
    """Closes a live book that SQL has, if it is empty in Redis.

    A cluster can lose a book's shard while the registry still lists the book.
    """
    with suppress(Unavailable, ResponseError):
        if book.live and fence.is_empty(redis, book):
            fence.close(redis, book, fence.LOST)
