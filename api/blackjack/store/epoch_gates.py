"""Lets a server hold up its requests when Redis begins a new epoch, since Redis may then have lost writes.

Each book has an epoch, and so has the key registry. Code that reads either for a caller looks in `GATES`. If
the gate is not open in the current epoch, it waits while lost changes such as suspensions and revocations are
applied again from the archive, and then reads again. A process with no archive has no gate.
"""

from typing import Protocol

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.lua import SET_EVEN_IF_FULL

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
    redis.run(SET_EVEN_IF_FULL, [book.key(keys.CHECKED_EPOCH)], (epoch,))


def note_unanswered(redis: Redis, book: Book, epoch: str) -> None:
    if not is_checked(redis, book, epoch):
        redis.run(SET_EVEN_IF_FULL, [book.key(keys.CHECKED_EPOCH)], (epoch + _UNANSWERED,))


def _note_of(redis: Redis, book: Book) -> str:
    note: bytes = redis.call("GET", book.key(keys.CHECKED_EPOCH)) or b""
    return note.decode(errors="replace")
