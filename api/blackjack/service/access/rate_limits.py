"""Limits how many requests a minute a player with a token may make.

Each player has a leaky bucket, measured in seconds: a request adds its share of a minute, and the bucket
drains as time passes. A worker decides from memory, so a request waits for no round trip. A background job
adds up the workers' counts in Redis.
"""

import math
import time
from collections import Counter, defaultdict
from contextlib import suppress

from blackjack.pacing import batches
from blackjack.redis_client import Redis, Unavailable
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store.keys import Book
from blackjack.store.limits import allowances

POOL_SECONDS = 0.25
BUCKET_SECONDS = 60
POOLED_AT_ONCE = 500


class RateLimits:
    def __init__(self, redis: Redis, per_minute: int) -> None:
        self._redis = redis
        self._per_minute = per_minute
        self._cost = BUCKET_SECONDS / per_minute if per_minute else 0
        self._empty_at: dict[tuple[Book, str], float] = {}
        self._unpooled: defaultdict[Book, Counter[str]] = defaultdict(Counter)

    def charge(self, book: Book, player: str) -> None:
        """Counts a request, or refuses it.

        A refused request is not counted, so retrying early does not extend Retry-After.
        """
        if not self._cost:
            return
        now = time.monotonic()
        level = max(self._empty_at.get((book, player), 0) - now, 0) + self._cost
        if level > BUCKET_SECONDS:
            seconds = math.ceil(level - BUCKET_SECONDS)
            detail = f"A player may make {self._per_minute} requests a minute. Try again in {seconds} s."
            raise ServiceRefusal("rate_limited", detail, retry_after=seconds)
        self._empty_at[book, player] = now + level
        self._unpooled[book][player] += 1

    def pool(self) -> None:
        """Tells Redis what was served here, and learns what was served elsewhere."""
        for book in list(self._unpooled):
            served = self._unpooled.pop(book).copy().items()
            # While Redis is unavailable, each worker uses its own count. Go on to the next book, whose shard
            # may be up.
            with suppress(Unavailable):
                for some in batches(served, POOLED_AT_ONCE):
                    self._pool(book, {player: math.ceil(n * self._cost * 1000) for player, n in some})

    def forget_empty(self) -> None:
        now = time.monotonic()
        self._empty_at = {owner: at for owner, at in self._empty_at.copy().items() if at > now}

    def _pool(self, book: Book, costs_ms: dict[str, int]) -> None:
        levels_ms = allowances.spend(self._redis, book, costs_ms)
        now, served_since = time.monotonic(), self._unpooled.get(book, Counter())
        for player, level_ms in levels_ms.items():
            self._empty_at[book, player] = now + level_ms / 1000 + served_since[player] * self._cost
