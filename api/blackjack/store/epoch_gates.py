"""Lets a server hold up its requests when Redis begins a new epoch, since Redis may then have lost writes.

A book has an epoch, and so has the key registry. Whoever reads either on behalf of a caller looks here for a
gate, and passes it before trusting what was read. A process with no archive has no gate.
"""

from typing import Protocol

from blackjack.redis_client import Redis, Script
from blackjack.store import keys
from blackjack.store.keys import Book

_NOTE = Script("#!lua flags=allow-oom\nreturn redis.call('SET', KEYS[1], ARGV[1])")
_UNANSWERED = " unanswered"


class Gate(Protocol):
    open_in: dict[Book, str]
    """The epoch in which each book, or the registry, needs no more waiting."""

    def wait(self, book: Book, epoch: str) -> None:
        """Returns once the gate is open in this epoch. Whatever was read before must be read again."""


GATES: dict[Redis, Gate] = {}


def is_checked(redis: Redis, book: Book, epoch: str) -> bool:
    """Whether some process has applied again all that was lost before this epoch."""
    return _note_of(redis, book) == epoch


def was_unanswered(redis: Redis, book: Book, epoch: str) -> bool:
    """Whether some process has given up waiting for the database in this epoch."""
    return _note_of(redis, book) == epoch + _UNANSWERED


def note_checked(redis: Redis, book: Book, epoch: str) -> None:
    redis.run(_NOTE, [book.key(keys.CHECKED_EPOCH)], (epoch,))


def note_unanswered(redis: Redis, book: Book, epoch: str) -> None:
    if not is_checked(redis, book, epoch):
        redis.run(_NOTE, [book.key(keys.CHECKED_EPOCH)], (epoch + _UNANSWERED,))


def _note_of(redis: Redis, book: Book) -> str:
    note: bytes = redis.call("GET", book.key(keys.CHECKED_EPOCH)) or b""
    return note.decode(errors="replace")
