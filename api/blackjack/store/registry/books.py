"""The list of books. An operator has a book for each mode, test or live, that it has had a key for."""

import os
from contextlib import suppress

from blackjack.redis_client import Redis, Unavailable
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import BookRecord
from blackjack.store.keys import Book
from blackjack.store.lua import SET_EVEN_IF_FULL
from blackjack.store.outbox.link import attach, read_link

LOCAL_OPERATOR = "local"
"""The operator whose test key is printed when the service is run locally."""


def open_book(redis: Redis, operator: str, live: bool) -> Book:
    book = Book.of(operator, live)
    redis.call("HSETNX", keys.BOOKS, book.id, codec.pack_document(BookRecord(operator, os.urandom(16))))
    if book_record(redis, book).operator != operator:
        raise ValueError("That name hashes to another operator's book. Choose a different one.")
    if database := redis.call("GET", keys.DATABASE):
        attach(redis, book, database.decode())
    return book


def list_again(redis: Redis, operator: str, live: bool, cursor_salt: bytes | None) -> None:
    """Lists a book that is being rebuilt. With its old salt, the cursors that callers hold still work."""
    record = codec.pack_document(BookRecord(operator, cursor_salt or os.urandom(16)))
    redis.call("HSET" if cursor_salt else "HSETNX", keys.BOOKS, Book.of(operator, live).id, record)


def attach_every_book(redis: Redis, database: str) -> None:
    """Gives every book an outbox.

    Call it before serving requests, or their events would reach the feed without their actors and notes.
    """
    attach_new_books(redis, database)
    for book in all_books(redis):
        # A failure is ignored here, because the archiver tries again and reports it.
        with suppress(Unreadable, Unavailable):
            if read_link(redis, book) is None:
                attach(redis, book, database)


def attach_new_books(redis: Redis, database: str) -> None:
    redis.run(SET_EVEN_IF_FULL, [keys.DATABASE], (database,))


def attach_no_more_books(redis: Redis) -> None:
    redis.call("DEL", keys.DATABASE)


def all_books(redis: Redis) -> list[Book]:
    return [Book(id.decode()) for id in sorted(redis.call("HKEYS", keys.BOOKS))]


def count_books(redis: Redis) -> int:
    return int(redis.call("HLEN", keys.BOOKS))


def book_record(redis: Redis, book: Book) -> BookRecord:
    data = redis.call("HGET", keys.BOOKS, book.id) or b""
    return codec.unpack_document(f"book {book.id}", data, BookRecord)
