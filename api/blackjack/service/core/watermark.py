"""Refuses most writes while Redis is nearly full, and most live-mode writes while it could lose data.

Either way, rounds can still be finished and money can leave.
"""

import logging
from contextlib import suppress
from typing import Literal, TypeAlias

from blackjack.redis_client import Node, Redis, Unavailable
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store.keys import Book
from blackjack.store.operations.servers import Health, health_of, replicas_lost

log = logging.getLogger(__name__)

READ_SECONDS = 1.0
RETRY_SECONDS = 30
_WELL = Health(0, None)
_FILLING = 0.9
"""The share of the watermark from which an operator is warned."""

Memory: TypeAlias = Literal["ok", "filling", "full"]

PastWatermark: TypeAlias = Literal["refused", "allowed", "allowed unless it creates"]
"""Whether a request may write while others are refused.

Allow only what finishes rounds, moves money or shuts someone out.
"""


class Watermark:
    def __init__(self, redis: Redis, percent: float, allow_unsafe: bool = False) -> None:
        self._redis = redis
        self._mark = percent / 100
        self._allow_unsafe = allow_unsafe
        self._health: dict[Node, Health] = {}
        self._replicas_lost: dict[Node, int] = {}

    @property
    def fullest(self) -> float:
        return max([health.memory_share for health in self._health.values()], default=0)

    @property
    def unsafe_primaries(self) -> int:
        return sum(health.danger is not None for health in self._health.values())

    @property
    def fewest_replicas(self) -> int:
        return min(map(self._redis.replicas_waited_for, self._health), default=0)

    @property
    def replicas_lost(self) -> int:
        return sum(self._replicas_lost.values())

    def memory_of(self, book: Book) -> Memory:
        share = self._health_for(book).memory_share
        return "full" if share >= self._mark else "filling" if share >= self._mark * _FILLING else "ok"

    def is_durable(self, book: Book) -> bool:
        return self._health_for(book).danger is None

    def require_room(self, book: Book, rule: PastWatermark, creates: bool) -> None:
        if rule == "allowed" or (rule == "allowed unless it creates" and not creates):
            return
        self.require_safety(book)
        if self._health_for(book).memory_share >= self._mark:
            detail = (
                "The store is nearly full and takes nothing new. Nothing was changed. "
                "Open rounds can be finished and money withdrawn. Try again later."
            )
            raise ServiceRefusal("unavailable", detail, retry_after=RETRY_SECONDS)

    def require_safety(self, book: Book) -> None:
        if book.live and (danger := self._health_for(book).danger):
            detail = (
                f"Live play is stopped, because Redis could lose it. Nothing was changed. Redis {danger} "
                "If it is durable by other means, set BLACKJACK_ALLOW_UNSAFE_REDIS=true."
            )
            raise ServiceRefusal("unavailable", detail, retry_after=RETRY_SECONDS)

    def read(self) -> None:
        """Reads each primary's health. A primary that does not answer keeps its last known state."""
        primaries = self._redis.primaries()
        self._health = {node: health for node, health in self._health.items() if node in primaries}
        lost = {node: self._replicas_lost.get(node, 0) for node in primaries}
        for node in primaries:
            with suppress(Unavailable):
                self._read(node)
                lost[node] = replicas_lost(self._redis, node)
        self._replicas_lost = lost

    def _health_for(self, book: Book) -> Health:
        """A new worker, or a new primary, is checked before its first write."""
        node = self._redis.primary_of(book.prefix)
        return self._health.get(node) or self._read(node)

    def _read(self, node: Node) -> Health:
        health = health_of(self._redis, node)
        if self._allow_unsafe:
            health = health._replace(danger=None)
        before = self._health.get(node, _WELL)
        self._health = self._health | {node: health}
        self._log_changes(node, before, health)
        return health

    def _log_changes(self, node: Node, before: Health, now: Health) -> None:
        percent = 100 * now.memory_share
        if before.memory_share < self._mark <= now.memory_share:
            log.error(
                "Redis at %s is %d%% full, so new rounds are refused, and most other writes", node, percent
            )
        elif now.memory_share < self._mark <= before.memory_share:
            log.warning("Redis at %s is %d%% full, and takes new rounds again", node, percent)
        if now.danger and now.danger != before.danger:
            log.error("Live play is refused. Redis at %s %s", node, now.danger)
        elif before.danger and not now.danger:
            log.warning("Redis at %s is safe again, and takes live play", node)
