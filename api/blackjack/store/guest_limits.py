"""The demo's hourly allowances, which all workers share."""

from collections.abc import Mapping
from math import ceil

from blackjack.store.client import Redis
from blackjack.store.keys import Book
from blackjack.store.scripts import script

PERIOD_MS = 60 * 60 * 1000

_ADMIT = script("admit_guest")


def admit(redis: Redis, book: Book, limits: Mapping[str, int]) -> int:
    """Counts one against each named counter. Returns 0, or else the seconds until all have room."""
    wait_ms: int = redis.run(_ADMIT, [book.key(name) for name in limits], (PERIOD_MS, *limits.values()))
    return ceil(wait_ms / 1000)
