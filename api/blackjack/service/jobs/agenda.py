"""When each of a job's items, such as its books, is next due. A pub/sub notice can bring that time forward.

A job calls `put_off` before it works on an item, and only `due_within` afterwards. A notice that comes during
the work is then never overwritten.
"""

import math
import threading
import time
from collections.abc import Hashable
from typing import Generic, TypeVar

from blackjack.service.jobs.subscriptions import Channel

Item = TypeVar("Item", bound=Hashable)


class Agenda(Generic[Item]):
    def __init__(self) -> None:
        self._due_at: dict[Item, float] = {}
        """On the monotonic clock."""
        self._lock = threading.Lock()
        self._changed = threading.Event()

    def add(self, item: Item) -> None:
        """A new item is due at once."""
        with self._lock:
            self._due_at.setdefault(item, time.monotonic())
        self._changed.set()

    def remove(self, item: Item) -> None:
        with self._lock:
            del self._due_at[item]

    def due(self) -> list[Item]:
        """The items that are due, starting with the one that has waited longest."""
        with self._lock:
            now = time.monotonic()
            due = [item for item, at in self._due_at.items() if at <= now]
            return sorted(due, key=self._due_at.__getitem__)

    def put_off(self, item: Item, seconds: float = math.inf) -> None:
        """Sets the item's time, whatever it was. By default the item waits for `due_within` or a notice."""
        with self._lock:
            if item in self._due_at:
                self._due_at[item] = time.monotonic() + seconds

    def due_within(self, item: Item, seconds: float) -> None:
        """Brings the item's time forward, unless it is sooner already. An unknown item is ignored."""
        at = time.monotonic() + seconds
        with self._lock:
            if at < self._due_at.get(item, -math.inf):
                self._due_at[item] = at
                self._changed.set()

    def on_notice(self, channel: Channel[Item], message: bytes | None) -> None:
        """For `Subscriptions` whose listeners are the items: any notice makes them due."""
        for item in channel.listeners:
            self.due_within(item, 0)

    def wait(self, most_seconds: float) -> None:
        """Returns when an item is due or has been brought forward, or after this long."""
        self._changed.clear()
        with self._lock:
            soonest = min(self._due_at.values(), default=math.inf)
        self._changed.wait(max(min(most_seconds, soonest - time.monotonic()), 0))
