"""Closing a book that Redis has lost, or that is being rebuilt, so that nobody reads it or commits to it.

The mark of a closed book is a fixed value of its `terms` key, which every read and every commit fetches
anyway. commit.lua and close.lua have these values too.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from blackjack.redis_client import Redis, Unavailable
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.lua import script

LOST, REBUILDING = b"closed: lost", b"closed: rebuilding"
CLOSED = (LOST, REBUILDING)
HOW_TO_REBUILD = "Run `blackjack recover --from-archive`."

_CLOSE, _OPEN = script("rebuilding/close"), script("rebuilding/open", "epoch")
_rebuilders: set[tuple[Redis, Book]] = set()


class BookClosed(Unavailable):
    """The book may not be used until it has been rebuilt."""


def check(redis: Redis, book: Book, terms: bytes | None) -> None:
    """Raises `BookClosed` if the book is closed, or is a live one that Redis has lost.

    It is called for a read that brought no epoch, or the terms of a closed book. An emptied book has no
    epoch, and so is noticed here before any archiver has closed it.
    """
    if (redis, book) in _rebuilders:
        return
    if terms == REBUILDING:
        raise BookClosed(
            f"Book {book.id} is being rebuilt. If that was interrupted, "
            "run `blackjack recover --from-archive --yes` again."
        )
    if terms == LOST or (book.live and _has_vanished(redis, book)):
        raise BookClosed(f"Redis has lost book {book.id}. {HOW_TO_REBUILD}")


def _has_vanished(redis: Redis, book: Book) -> bool:
    """Whether Redis has lost a book, as opposed to the book being new.

    A new book is listed before its first API key is made, and has a link from then on if there is an archive.
    """
    if not is_empty(redis, book):
        return False
    return not redis.call("HEXISTS", keys.BOOKS, book.id) or bool(redis.call("EXISTS", keys.DATABASE))


def is_empty(redis: Redis, book: Book) -> bool:
    """True if the book has neither a link nor a ledger."""
    return not redis.call("EXISTS", book.key(keys.ARCHIVE), book.key(keys.LEDGER_HEAD))


def why_closed(redis: Redis, book: Book) -> bytes | None:
    terms: bytes | None = redis.call("GET", book.key(keys.TERMS))
    return terms if terms in CLOSED else None


def close(redis: Redis, book: Book, why: bytes, token: bytes = b"", ledger_seq: int = 0) -> bool:
    """Closes the book if its outbox and its ledger still end there. By default, only if it is empty."""
    names = [book.key(name) for name in (keys.TERMS, keys.ARCHIVE, keys.LEDGER_HEAD)]
    return bool(redis.run(_CLOSE, names, (why, token, ledger_seq), durable=True))


def open_again(redis: Redis, book: Book, why: bytes, epoch: str = "") -> bool:
    """Opens the book if that is why it is closed, and if it is still in that epoch."""
    names = [book.key(keys.TERMS), book.key(keys.EPOCH)]
    return bool(redis.run(_OPEN, names, (why, os.urandom(8), epoch), durable=True))


@contextmanager
def rebuilding(redis: Redis, book: Book) -> Iterator[None]:
    """Lets this one client use the book while it is closed."""
    _rebuilders.add((redis, book))
    try:
        yield
    finally:
        _rebuilders.discard((redis, book))
