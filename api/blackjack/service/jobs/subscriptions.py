"""Listening for pub/sub notices on behalf of many listeners, through one connection to Redis.

A notice only says that there is something to read. Redis can lose one, so whoever listens here also looks
for itself from time to time.
"""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from blackjack.redis_client import Node, Redis

Listener = TypeVar("Listener", bound=Hashable)


class Channel(Generic[Listener]):
    __slots__ = ("_listeners", "name", "notices")

    def __init__(self, name: str) -> None:
        self.name = name
        self.notices = 0
        """How many notices have come. A read is up to date while this is what it was when the read began."""
        self._listeners: set[Listener] = set()

    @property
    def listeners(self) -> tuple[Listener, ...]:
        """A copy, because another thread may add or remove a listener at any moment."""
        return tuple(self._listeners)


class Subscriptions(Generic[Listener]):
    """Stays subscribed to each channel for as long as it has a listener. No method waits for Redis.

    `on_notice` gets the channel and the message, and should be brief. The message is None when notices may
    have been missed, which is whenever a subscription begins, and so after every reconnection.
    With `node` it listens only to that primary, and does not depend on a cluster's others.
    """

    def __init__(
        self,
        redis: Redis,
        on_notice: Callable[[Channel[Listener], bytes | None], None],
        node: Node | None = None,
    ) -> None:
        self.closed = False
        self._on_notice = on_notice
        self._channels: dict[str, Channel[Listener]] = {}
        self._lock = threading.Lock()
        self._subscriber = redis.subscriber(self.notify, self.notify, node)

    @property
    def channels(self) -> list[Channel[Listener]]:
        return list(self._channels.copy().values())

    def count(self, name: str) -> int:
        """How many listeners a channel has."""
        channel = self._channels.get(name)
        return len(channel._listeners) if channel else 0

    def add(self, name: str, listener: Listener) -> Channel[Listener]:
        with self._lock:
            is_new = name not in self._channels
            channel = self._channels.setdefault(name, Channel(name))
            channel._listeners.add(listener)
            if is_new and not self.closed:
                self._subscriber.subscribe(name)
        return channel

    def remove(self, name: str, listener: Listener) -> None:
        with self._lock:
            listeners = self._channels[name]._listeners
            listeners.remove(listener)
            if not listeners:
                del self._channels[name]
                self._subscriber.unsubscribe(name)

    def notify(self, name: str, message: bytes | None = None) -> None:
        """Passes a notice on. Call it with no message on finding that a notice was lost."""
        if channel := self._channels.get(name):
            channel.notices += 1
            self._on_notice(channel, message)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            self._subscriber.close()
