"""Waking everyone who follows a table, through one pub/sub connection for the whole worker.

A notification carries nothing: it only says to read again. So a lost one loses no event, and there is no
queue to grow behind a slow reader.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from blackjack.service.caller import Caller
from blackjack.store import keys
from blackjack.store.client import Redis
from blackjack.store.snapshot import Snapshot, heads, load_table_news


class Channel:
    def __init__(self) -> None:
        self.followers: set[Follower] = set()
        self.notices = 0
        """How many have come. A read that began at this count is up to date."""
        self.reading = threading.Lock()
        self.head = b""
        """Of the table's document, when it was last read."""


class Follower:
    """One stream or long poll."""

    __slots__ = ("_channel", "_mail", "_redis", "_table", "_woken", "caller", "recheck", "seq")

    def __init__(self, redis: Redis, caller: Caller, table: str, seq: int, channel: Channel) -> None:
        self.caller = caller
        self.seq = seq
        """The last event that they have had."""
        self.recheck = False
        """Whether their credentials may have just been revoked."""
        self._redis = redis
        self._table = table
        self._channel = channel
        self._woken = threading.Event()
        self._mail: tuple[int, int, Snapshot] | None = None

    def wake(self) -> None:
        self._woken.set()

    def wait(self, seconds: float) -> bool:
        """False if nothing happened in that time."""
        return self._woken.wait(seconds)

    def read(self) -> Snapshot:
        """The table and its events after `seq`. One read serves all who are level with this follower."""
        channel = self._channel
        with channel.reading:
            self._woken.clear()
            mail, self._mail = self._mail, None
            if mail and mail[:2] == (channel.notices, self.seq):
                return mail[2]
            notices = channel.notices
            snapshot = load_table_news(self._redis, self.caller.book, self._table, self.seq)
            channel.head = snapshot.head(keys.table(self._table))
            for other in list(channel.followers):
                if other is not self and other.seq == self.seq and other._woken.is_set():
                    other._mail = (notices, self.seq, snapshot)
            return snapshot


class Feeds:
    def __init__(self, redis: Redis) -> None:
        self.closed = False
        self._redis = redis
        self._channels: dict[str, Channel] = {}
        self._subscriber = redis.subscriber(self._notify, self._notify)

    @contextmanager
    def follow(self, caller: Caller, table: str, after: int) -> Iterator[Follower]:
        names = (caller.book.key(keys.table(table)), caller.book.key(keys.REVOCATIONS))
        channels = [self._channel(name) for name in names]
        follower = Follower(self._redis, caller, table, after, channels[0])
        for channel in channels:
            channel.followers.add(follower)
        try:
            yield follower
        finally:
            for name, channel in zip(names, channels, strict=True):
                channel.followers.discard(follower)
                if not channel.followers:
                    del self._channels[name]
                    self._subscriber.unsubscribe(name)

    def look_for_missed_notices(self) -> None:
        """A cluster can drop a message between its nodes, and say nothing."""
        tables = {name: channel for name, channel in self._channels.items() if not _is_revocations(name)}
        for (name, channel), head in zip(tables.items(), heads(self._redis, list(tables)), strict=True):
            if head != channel.head:
                self._notify(name)

    def close(self) -> None:
        """Ends every stream and long poll, so that none holds up a graceful stop."""
        self.closed = True
        for channel in list(self._channels.values()):
            for follower in list(channel.followers):
                follower.wake()

    def _channel(self, name: str) -> Channel:
        if name not in self._channels:
            self._channels[name] = Channel()
            self._subscriber.subscribe(name)
        return self._channels[name]

    def _notify(self, name: str, message: bytes | None = None) -> None:
        """With no message, the subscription is new, and whatever was said before it has been missed."""
        channel = self._channels.get(name)
        if channel is None:
            return
        channel.notices += 1
        for follower in list(channel.followers):
            if _is_revocations(name):
                # The message is the player whose tokens went, or empty for a key.
                holder = follower.caller.token.player if follower.caller.token else ""
                if message is None or message.decode() != holder:
                    continue
                follower.recheck = True
            follower.wake()


def _is_revocations(channel: str) -> bool:
    return channel.partition("}:")[2] == keys.REVOCATIONS
