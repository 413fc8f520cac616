"""Giving a job to one process at a time. A lease only saves effort: every such job is safe to do twice."""

import secrets

from blackjack.redis_client import Redis
from blackjack.store.keys import Book
from blackjack.store.lua import script

_LEASE = script("lease", "clock")


def new_holder() -> str:
    return secrets.token_hex(8)


def take(redis: Redis, book: Book, name: str, holder: str, duration_ms: int) -> int | None:
    """The time, or None if another has it. Its holder renews it by taking it again."""
    now: int | None = redis.run(_LEASE, [book.key(name)], (holder, duration_ms))
    return now


def give_up(redis: Redis, book: Book, name: str, holder: str) -> None:
    """Does nothing if another has it."""
    redis.run(_LEASE, [book.key(name)], (holder, 0))
