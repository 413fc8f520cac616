"""Gives a job to one process at a time. A lease only saves effort: every such job is safe to do twice."""

import secrets

from blackjack.redis_client import Redis
from blackjack.store.keys import Book
from blackjack.store.lua import script

_LEASE = script("lease", "clock")


def new_holder() -> str:
    return secrets.token_hex(8)


def take(redis: Redis, book: Book, name: str, holder: str, duration_ms: int) -> int | None:
    """Takes or renews the lease. Returns Redis's time, or None if another process holds the lease."""
    now: int | None = redis.run(_LEASE, [book.key(name)], (holder, duration_ms))
    return now


def give_up(redis: Redis, book: Book, name: str, holder: str) -> None:
    """Releases the lease, unless another process holds it."""
    redis.run(_LEASE, [book.key(name)], (holder, 0))
